//! The temperature of simulated annealing, in runs that are each twice as long as the last.

use rand::Rng;

#[derive(Default)]
pub(super) struct Cooling {
    temperature: f64,
    rate: f64,
    steps_left: u64,
    /// The runs that have begun.
    pub runs: u32,
}

impl Cooling {
    /// Begins a run, in which the logarithm of the temperature is to fall by `fall`. The first has so many `steps`.
    pub fn reheat(&mut self, temperature: f64, fall: f64, steps: u64) {
        let steps_left = steps << self.runs.min(16);
        let rate = 1.0 - (fall / steps_left as f64).min(0.5);
        *self = Self { temperature, rate, steps_left, runs: self.runs + 1 };
    }

    /// Cools by one step, unless the run is over.
    pub fn advance(&mut self) -> bool {
        let Some(left) = self.steps_left.checked_sub(1) else { return false };
        (self.steps_left, self.temperature) = (left, self.temperature * self.rate);
        true
    }

    /// How much worse a change may be: the temperature, times a draw that is close to exponential.
    pub fn margin(&self, random: &mut impl Rng) -> f64 {
        let bits: u64 = random.random();
        let halvings = f64::from(bits.leading_zeros()) + f64::from(bits as u8) / 256.0;
        self.temperature * std::f64::consts::LN_2 * halvings
    }
}
