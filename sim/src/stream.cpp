#include "sim/src/stream.hpp"

#include "base/src/fingerprint.hpp"

namespace knightwalk {

StreamKey stream_key(const SimJob& job, const SimOptions& options, SimMethod method) {
  Fingerprint hash;
  hash.add(job.board.rows()).add(job.board.cols()).add(job.board.blocked_fingerprint());
  hash.add(job.moves.list().size());
  for (const Move& move : job.moves.list()) hash.add(move.rows).add(move.cols).add(move.weight);
  if (!job.start.is_uniform()) hash.add(job.start.cell().row).add(job.start.cell().col);
  return {.seed = options.seed,
          .problem = hash.value(),
          .replicate = options.replicate + job.copy,
          .method = method};
}

}  // namespace knightwalk
