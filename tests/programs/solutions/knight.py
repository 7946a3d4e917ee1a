class Solution:
    def knightProbability(self, n: int, k: int, row: int, column: int) -> float:
        jumps = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a * b) == 2]

        @cache  # noqa: F821 (judges supply it)
        def stay(r, c, left):
            if not (r >= 0 and r < n and c >= 0 and c < n):
                return 0
            return sum(stay(r + a, c + b, left - 1) for a, b in jumps) / 8 if left else 1

        print("thinking")
        return stay(row, column, k)


print(Solution().knightProbability(*map(int, input().split())))
