#include "nn/linear.hpp"

#include "nn/elementwise.hpp"
#include "nn/layer_product.hpp"

namespace plypipe::nn {

Linear::Linear(Parameters& parameters, const std::string& name, std::size_t inputs, std::size_t outputs,
               float deviation)
    : weight_(parameters.add({.name = name + ".weight",
                              .shape = {inputs, outputs},
                              .deviation = deviation,
                              .role = Parameter::Role::Product})),
      bias_(parameters.add({.name = name + ".bias", .shape = {outputs}, .decays = false})) {}

void Linear::forward(std::span<const float> weights, ConstMatrix in, Matrix out) const {
  apply_weights(in, as_matrix(weight_.in(weights), outputs()), bias_.in(weights), out);
}

void Linear::backward(std::span<const float> weights, ConstMatrix in, ConstMatrix d_out, Matrix d_in,
                      std::span<float> gradient) const {
  add_rows_to(d_out, bias_.in(gradient));
  add_outer_products(in, d_out, as_matrix(weight_.in(gradient), outputs()));
  apply_weights(d_out, transposed(as_matrix(weight_.in(weights), outputs())), {}, d_in);
}

}  // namespace plypipe::nn
