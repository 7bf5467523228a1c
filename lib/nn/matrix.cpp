#include "nn/matrix.hpp"

#include <dnnl.h>

#include <cassert>

#include "base/error.hpp"

// Declared here because clang has <omp.h> only with a package that nothing else needs.
extern "C" void omp_set_num_threads(int);

namespace plypipe::nn {
namespace {

void sgemm(Factor a, Factor b, Matrix out, float scale, float kept) {
  assert(a.rows() == out.rows && b.columns() == out.columns && a.columns() == b.rows());
  if (out.rows == 0 || out.columns == 0) return;
  keep_onednn_on_this_thread();
  const auto size = [](std::size_t value) { return static_cast<dnnl_dim_t>(value); };
  const dnnl_status_t status =
      dnnl_sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', size(out.rows), size(out.columns),
                 size(a.columns()), scale, a.matrix.data, size(a.matrix.stride), b.matrix.data,
                 size(b.matrix.stride), kept, out.data, size(out.stride));
  if (status != dnnl_success)
    throw Error("oneDNN failed to multiply matrices, with status " + std::to_string(status));
}

}  // namespace

void keep_onednn_on_this_thread() { omp_set_num_threads(1); }

void multiply(Factor a, Factor b, Matrix out, float scale) { sgemm(a, b, out, scale, 0); }

void multiply_add(Factor a, Factor b, Matrix out, float scale) { sgemm(a, b, out, scale, 1); }

}  // namespace plypipe::nn
