// One step of heat diffusion on an n by n plate, through a tile in shared memory. Launch it in blocks of 32 by 8.
__global__ void relax(int n, const double* from, double* to) {
  __shared__ double tile[8 + 2][32 + 2];
  const int left = static_cast<int>(blockIdx.x) * 32;
  const int top = static_cast<int>(blockIdx.y) * 8;
  for (int row = threadIdx.y; row < 8 + 2; row += 8) {
    for (int column = threadIdx.x; column < 32 + 2; column += 32) {
      const int x = left + column - 1;
      const int y = top + row - 1;
      tile[row][column] = x >= 0 && x < n && y >= 0 && y < n ? from[y * n + x] : 0.0;
    }
  }
  __syncthreads();
  const int i = threadIdx.x + 1;
  const int j = threadIdx.y + 1;
  if (left + i <= n && top + j <= n) {
    to[(top + j - 1) * n + left + i - 1] = ((tile[j][i - 1] + tile[j][i + 1]) + (tile[j - 1][i] + tile[j + 1][i])) / 4;
  }
}
