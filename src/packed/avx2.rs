//! The AVX2 twins of the loops in `batch`. Intrinsics and unaligned stores need `unsafe`.

use std::arch::x86_64::*;

use super::lanes::{Item, KEY_UNIT, Lanes, Node, SLACK};

/// `KEY_UNIT` in an item read as a 32-bit word, whose upper half is the key.
const UNIT: i32 = (KEY_UNIT as i32) << 16;

/// Proof that the processor has AVX2, BMI1 and POPCNT.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn enabled<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(code) }
    }

    pub fn screen<L: Lanes>(
        self,
        nodes: &[Node<L>],
        len: usize,
        cover: u32,
        items: &mut [Item],
    ) -> usize {
        // SAFETY: `self` proves the features.
        unsafe { screen(nodes, len, cover, items) }
    }

    pub fn repeat(self, items: &mut [Item], len: usize) -> usize {
        // SAFETY: `self` proves the features.
        unsafe { repeat(items, len) }
    }
}

#[inline(always)]
fn registers<L: Lanes>(lanes: &L) -> &[__m256i] {
    // SAFETY: a layout is whole aligned registers of plain integers.
    unsafe { std::slice::from_raw_parts((&raw const *lanes).cast(), size_of::<L>() / 32) }
}

/// Each lane's population count times `KEY_UNIT`, by a look-up of each nibble.
#[inline]
#[target_feature(enable = "avx2")]
fn scaled_sizes<L: Lanes>(domains: __m256i) -> __m256i {
    let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    let table = _mm256_broadcastsi128_si256(table);
    let count = |bytes| _mm256_shuffle_epi8(table, _mm256_and_si256(bytes, _mm256_set1_epi8(15)));
    let bytes = _mm256_add_epi8(count(domains), count(_mm256_srli_epi16::<4>(domains)));
    let words = _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(KEY_UNIT as i8));
    match L::WIDTH {
        16 => words,
        _ => _mm256_madd_epi16(words, _mm256_set1_epi16(1)),
    }
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
fn screen<L: Lanes>(nodes: &[Node<L>], len: usize, cover: u32, items: &mut [Item]) -> usize {
    let stride = size_of::<Node<L>>() as i32;
    let first = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let mut offsets = _mm256_mullo_epi32(first, _mm256_set1_epi32(stride));
    let end = _mm256_set1_epi32(len as i32 * stride);
    let needed = _mm256_set1_epi32(cover as i32);
    let mut kept = 0;
    for nodes in nodes[..len.next_multiple_of(SLACK)].as_chunks::<SLACK>().0 {
        let keys = reduce::<L>(
            |node, i| {
                let sizes = scaled_sizes::<L>(registers(&nodes[node].domains)[i]);
                _mm256_or_si256(sizes, registers(&nodes[node].ranks)[i])
            },
            |a, b| _mm256_min_epu16(a, b),
        );
        let keys = _mm256_slli_epi32::<16>(keys);
        let alive = _mm256_cmpgt_epi32(keys, _mm256_set1_epi32(UNIT - 1));
        let mut keep = _mm256_and_si256(alive, _mm256_cmpgt_epi32(end, offsets));
        if cover != 0 {
            let unions = reduce::<L>(
                |node, i| registers(&nodes[node].domains)[i],
                |a, b| _mm256_or_si256(a, b),
            );
            let held = _mm256_and_si256(unions, needed);
            keep = _mm256_and_si256(keep, _mm256_cmpeq_epi32(held, needed));
        }
        let eight = _mm256_or_si256(keys, offsets);
        kept += compress(eight, signs(keep), &mut items[kept..]);
        offsets = _mm256_add_epi32(offsets, _mm256_set1_epi32(8 * stride));
    }
    kept
}

/// Combines all lanes of each of eight nodes, into the low `WIDTH` bits of eight 32-bit words.
/// Reducing them together, as in a transposition, takes three operations a node.
#[inline]
#[target_feature(enable = "avx2")]
fn reduce<L: Lanes>(
    register: impl Fn(usize, usize) -> __m256i,
    combine: impl Fn(__m256i, __m256i) -> __m256i,
) -> __m256i {
    let one = |node| {
        (1..size_of::<L>() / 32).fold(register(node, 0), |all, i| combine(all, register(node, i)))
    };
    let two = |a, b| combine(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let four = |a, b| combine(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let low = four(two(one(0), one(1)), two(one(2), one(3)));
    let high = four(two(one(4), one(5)), two(one(6), one(7)));
    let crossed = _mm256_permute2x128_si256::<0x21>(low, high);
    let words = combine(_mm256_blend_epi32::<0xF0>(low, high), crossed);
    match L::WIDTH {
        16 => combine(words, _mm256_srli_epi32::<16>(words)),
        _ => words,
    }
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
fn repeat(items: &mut [Item], len: usize) -> usize {
    let (mut start, mut end, mut served) = (0, len, 2 * UNIT - 1);
    while start < end {
        let round = start..end;
        for index in round.clone().step_by(SLACK) {
            // SAFETY: eight items are thirty-two bytes.
            let eight = unsafe { _mm256_loadu_si256(items[index..][..SLACK].as_ptr().cast()) };
            let more = signs(_mm256_cmpgt_epi32(eight, _mm256_set1_epi32(served)));
            let in_round = (1u32 << (round.end - index).min(SLACK)) - 1;
            end += compress(eight, more & in_round as u8, &mut items[end..]);
        }
        start = round.end;
        served += UNIT;
    }
    end
}

#[inline]
#[target_feature(enable = "avx2")]
fn signs(words: __m256i) -> u8 {
    _mm256_movemask_ps(_mm256_castsi256_ps(words)) as u8
}

/// Stores the items that `keep` selects, then rubbish up to eight. Returns how many it selected.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn compress(eight: __m256i, keep: u8, out: &mut [Item]) -> usize {
    /// For each byte, the positions of its set bits, one in each byte.
    static POSITIONS: [i64; 256] = {
        let mut positions = [0; 256];
        let mut byte: usize = 1;
        while byte < 256 {
            positions[byte] = positions[byte & (byte - 1)] << 8 | byte.trailing_zeros() as i64;
            byte += 1;
        }
        positions
    };
    let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(POSITIONS[usize::from(keep)]));
    let packed = _mm256_permutevar8x32_epi32(eight, order);
    // SAFETY: eight items are thirty-two bytes, and any bits are a valid `Item`.
    unsafe { _mm256_storeu_si256(out[..SLACK].as_mut_ptr().cast(), packed) };
    keep.count_ones() as usize
}
