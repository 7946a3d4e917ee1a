// Asks the solution each case, with the names that judges supply.
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::io::FromRawFd;

mod judge {
    pub use std::collections::*;
    pub struct Solution;
}

mod solution {
    // The solution's own names hide these.
    use super::judge::*;

    include!("solution.rs");

    pub fn knightwalk_answer(a: &[f64]) -> f64 {
        knightProbability(/* ARGUMENTS */) as f64
    }
}

fn main() {
    let (cases, mut answers) = unsafe { (File::from_raw_fd(5), File::from_raw_fd(4)) };
    for line in BufReader::new(cases).lines() {
        let line = line.unwrap();
        let numbers: Vec<f64> = line.split_whitespace().flat_map(str::parse).collect();
        let answer = format!("{:e}\n", solution::knightwalk_answer(&numbers));
        answers.write_all(answer.as_bytes()).unwrap();
    }
}
