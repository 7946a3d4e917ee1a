impl Solution {
    pub fn knight_probability(n: i32, k: i32, row: i32, column: i32) -> f64 {
        let mut now = BTreeMap::from([((row, column), 1.0)]);
        for _ in 0..k {
            let mut next = BTreeMap::new();
            for ((y, x), chance) in now {
                for a in [-2, -1, 1, 2] {
                    for (r, c) in [(y + a, x + 2 / a), (y + a, x - 2 / a)] {
                        if r >= 0 && r < n && c >= 0 && c < n {
                            *next.entry((r, c)).or_insert(0.0) += chance / 8.0;
                        }
                    }
                }
            }
            now = next;
        }
        now.values().sum()
    }
}

fn main() {
    println!("{}", Solution::knight_probability(3, 2, 0, 0));
}
