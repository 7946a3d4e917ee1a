double knightProbability(int n, int k, int row, int column) {
  double now[25][25] = {{0}};
  now[row][column] = 1;
  double sum = 1;
  for (; k > 0; --k) {
    double next[25][25] = {{0}};
    sum = 0;
    for (int cell = 0; cell < n * n * 25; ++cell) {
      int a = cell % 5 - 2, b = cell / 5 % 5 - 2, y = cell / 25 / n, x = cell / 25 % n;
      int r = y + a, c = x + b;
      if (abs(a * b) != 2 || !(r >= 0 && r < n && c >= 0 && c < n)) continue;
      next[r][c] += now[y][x] / 8;
      sum += now[y][x] / 8;
    }
    memcpy(now, next, sizeof now);
  }
  printf("thinking\n");
  return sum;
}

int main() { printf("%f\n", knightProbability(3, 2, 0, 0)); }
