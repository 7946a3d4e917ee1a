#include "sim/src/ever/kernels.hpp"

#include <algorithm>
#include <memory>

#include "sim/src/steppers/listed.hpp"

namespace knightwalk::sim_detail {
namespace {

/// A kernel that is made when the first of the threads needs it.
class LazyKernel {
 public:
  explicit LazyKernel(std::function<Kernel()> make) : make_(std::move(make)) {}

  void operator()(const Block& block, BlockResult& found) {
    if (!own_) own_ = shared_->get(make_);
    own_(block, found);
  }

 private:
  std::function<Kernel()> make_;
  std::shared_ptr<const Lazy<Kernel>> shared_ = std::make_shared<const Lazy<Kernel>>();
  Kernel own_;
};

/// Runs the kernel on the block's finite steps, and spreads its estimates to the block's width.
void run_finite_steps(LazyKernel& kernel, const Block& block, BlockResult& found) {
  const std::optional<Steps> steps = block.steps->finite();
  if (!steps || steps->has_times()) return;
  Block part = block;
  part.steps = &*steps;
  kernel(part, found);
  if (found.estimates.empty()) return;
  const std::vector<Probability> dense = std::exchange(found.estimates, {});
  found.estimates.resize(block.starts.size() * block.width());
  for (std::size_t i = 0; i < dense.size(); ++i)
    found.estimates[i / steps->size() * block.width() + i % steps->size()] = dense[i];
}

}  // namespace

Sampler::Parts for_any_question(Sampler::Parts finite, const Sampler::Parts& layered) {
  Sampler::Parts both = finite;
  both.takes_any_question = true;
  both.kernel = [finite, layered](const Model& model, const Machine& machine) {
    // NOLINTNEXTLINE(*NewDeleteLeaks): the analyser loses track of what std::function owns
    return [by_steps = LazyKernel(std::bind_front(finite.kernel, model, machine)),
            rest = LazyKernel(std::bind_front(layered.kernel, model, machine))](
               const Block& block, BlockResult& found) mutable {
      if (!has_layers(block.longest())) return by_steps(block, found);
      if (!block.quantity.is_total()) run_finite_steps(by_steps, block, found);
      rest(block, found);
    };
  };
  both.cost = [by_steps = std::move(finite.cost), rest = layered.cost](Workload work) {
    const Batch& all = *work.batch;
    if (!has_layers({all.steps.longest(), all.quantity})) return by_steps(work);
    const Cost cost = rest(work);
    const std::optional<Steps> steps = all.steps.finite();
    if (all.quantity.is_total() || !steps || steps->has_times()) return cost;
    const Batch batch{all.model, all.starts, *steps};
    work.batch = &batch;
    const Cost more = by_steps(work);
    return Cost{cost.seconds + more.seconds, cost.bytes + more.bytes,
                cost.shared_bytes + more.shared_bytes};
  };
  return both;
}

}  // namespace knightwalk::sim_detail
