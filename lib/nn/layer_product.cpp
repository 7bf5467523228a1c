#include "nn/layer_product.hpp"

#include <dnnl.hpp>

#include <atomic>
#include <bit>
#include <map>

#include "nn/elementwise.hpp"

namespace plypipe::nn {
namespace {

std::atomic<Precision> precision_in_use = Precision::Float;

bool cpu_has_bfloat16() {
  constexpr auto kNeeded = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & kNeeded) == kNeeded;
}

// oneDNN compiles code for each shape, so the samples are padded with zeros to a multiple of this.
constexpr std::size_t kSampleStep = 32;

std::size_t padded_samples(std::size_t rows) { return (rows + kSampleStep - 1) / kSampleStep * kSampleStep; }

dnnl::memory::desc layout(std::size_t rows, std::size_t columns, bool transposed,
                          dnnl::memory::data_type type) {
  using Tag = dnnl::memory::format_tag;
  return {{static_cast<dnnl_dim_t>(rows), static_cast<dnnl_dim_t>(columns)},
          type,
          transposed ? Tag::ba : Tag::ab};
}

// A factor in bfloat16.
class Rounded {
 public:
  void take(Factor factor, std::size_t stored_rows) {
    const ConstMatrix matrix = factor.matrix;
    shape_ = Factor(ConstMatrix{nullptr, stored_rows, matrix.columns});
    shape_.transposed = factor.transposed;
    values_.resize(std::max(values_.size(), stored_rows * matrix.columns));
    round_to_bfloat16(matrix, values_.data());
    std::fill_n(values_.data() + matrix.rows * matrix.columns, (stored_rows - matrix.rows) * matrix.columns,
                0);
  }

  const Factor& shape() const { return shape_; }
  void* data() { return values_.data(); }

  Factor widened(Scratch& floats) const {
    const Matrix matrix = floats.shaped_like(shape_.matrix);
    for (std::size_t i = 0; i < matrix.rows * matrix.columns; ++i)
      matrix.data[i] = std::bit_cast<float>(std::uint32_t{values_[i]} << 16U);
    return shape_.transposed ? transposed(matrix) : Factor(matrix);
  }

 private:
  Aligned<std::uint16_t> values_;
  Factor shape_{ConstMatrix{}};
};

// One thread's products in bfloat16.
class RoundedProducts {
 public:
  Rounded a, b;
  Scratch padded_out;

  // `out` has no gaps between its rows.
  void run(Matrix out, bool adds) {
    if (!is_native_)
      return (adds ? multiply_add : multiply)(a.widened(a_floats_), b.widened(b_floats_), out, 1);
    keep_onednn_on_this_thread();
    const Key key{out.rows, out.columns, a.shape().columns(), a.shape().transposed, b.shape().transposed,
                  adds};
    auto found = kernels_.find(key);
    if (found == kernels_.end()) found = kernels_.emplace(key, compile(out, adds)).first;
    const auto& [product, arguments] = found->second;
    workspace_.resize(std::max(workspace_.size(), arguments.at(DNNL_ARG_SCRATCHPAD).get_desc().get_size()));
    arguments.at(DNNL_ARG_SRC).set_data_handle(a.data());
    arguments.at(DNNL_ARG_WEIGHTS).set_data_handle(b.data());
    arguments.at(DNNL_ARG_DST).set_data_handle(out.data);
    if (!workspace_.empty()) arguments.at(DNNL_ARG_SCRATCHPAD).set_data_handle(workspace_.data());
    product.execute(stream_, arguments);
    stream_.wait();
  }

 private:
  using Key = std::tuple<std::size_t, std::size_t, std::size_t, bool, bool, bool>;
  using Kernel = std::pair<dnnl::matmul, std::unordered_map<int, dnnl::memory>>;

  Kernel compile(ConstMatrix out, bool adds) const {
    using Type = dnnl::memory::data_type;
    const auto left = layout(out.rows, a.shape().columns(), a.shape().transposed, Type::bf16),
               right = layout(b.shape().rows(), out.columns, b.shape().transposed, Type::bf16),
               result = layout(out.rows, out.columns, false, Type::f32);
    dnnl::post_ops afterwards;
    if (adds) afterwards.append_sum();
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(afterwards);
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
#if DNNL_VERSION_MAJOR >= 3
    const dnnl::matmul::primitive_desc plan(engine_, left, right, result, attributes);
#else
    const dnnl::matmul::primitive_desc plan({left, right, result}, attributes, engine_);
#endif
    const auto unbound = [this](const dnnl::memory::desc& shape) {
      return dnnl::memory(shape, engine_, nullptr);
    };
    return {dnnl::matmul(plan),
            {{DNNL_ARG_SRC, unbound(left)},
             {DNNL_ARG_WEIGHTS, unbound(right)},
             {DNNL_ARG_DST, unbound(result)},
             {DNNL_ARG_SCRATCHPAD, unbound(plan.scratchpad_desc())}}};
  }

  bool is_native_ = cpu_has_bfloat16();
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::map<Key, Kernel> kernels_;
  Aligned<std::byte> workspace_;
  Scratch a_floats_, b_floats_;
};

RoundedProducts& rounded_products() {
  thread_local RoundedProducts products;
  return products;
}

}  // namespace

UsePrecision::UsePrecision(std::optional<Precision> asked) {
  precision_in_use = asked.value_or(cpu_has_bfloat16() ? Precision::Bfloat16 : Precision::Float);
}

UsePrecision::~UsePrecision() { precision_in_use = Precision::Float; }

void apply_weights(ConstMatrix samples, Factor weights, std::span<const float> bias, Matrix out) {
  if (precision_in_use == Precision::Float || samples.rows == 0) {
    if (bias.empty()) return multiply(samples, weights, out);
    copy(repeated_row(bias, out.rows), out);
    return multiply_add(samples, weights, out);
  }
  RoundedProducts& products = rounded_products();
  const std::size_t rows = padded_samples(samples.rows);
  products.a.take(samples, rows);
  products.b.take(weights, weights.matrix.rows);
  const bool fits = rows == out.rows && out.stride == out.columns;
  const Matrix result = fits ? out : products.padded_out.shaped(rows, out.columns);
  products.run(result, false);
  for (std::size_t row = 0; row < out.rows; ++row) {
    if (!fits) copy(result.some_rows(row, 1), out.some_rows(row, 1));
    if (!bias.empty()) add_to(repeated_row(bias, 1), out.some_rows(row, 1));
  }
}

void add_outer_products(ConstMatrix left, ConstMatrix right, Matrix gradient) {
  if (precision_in_use == Precision::Float || left.rows == 0)
    return multiply_add(transposed(left), right, gradient);
  RoundedProducts& products = rounded_products();
  products.a.take(transposed(left), padded_samples(left.rows));
  products.b.take(right, padded_samples(left.rows));
  products.run(gradient, true);
}

}  // namespace plypipe::nn
