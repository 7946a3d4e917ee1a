export const knightProbability = function (n, k, row, column) {
  const memo = new Map();
  const stay = (r, c, left) => {
    if (!(r >= 0 && r < n && c >= 0 && c < n)) return 0;
    if (left === 0) return 1;
    const key = (left * n + r) * n + c;
    if (!memo.has(key)) {
      let sum = 0;
      for (const a of [-2, -1, 1, 2]) for (const b of [2 / a, -2 / a]) sum += stay(r + a, c + b, left - 1);
      memo.set(key, sum / 8);
    }
    return memo.get(key);
  };
  return stay(row, column, k);
};

console.log(knightProbability(3, 2, 0, 0));
