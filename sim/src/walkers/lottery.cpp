#include "walkers/lottery.hpp"

#include <algorithm>
#include <bit>

namespace knightwalk {
namespace {

/// About how many random planes it takes until a whole pack has its tickets.
int planes_drawn(std::uint32_t tickets, int bits) {
  const std::uint32_t numbers = 1U << bits;
  const std::uint32_t unowned = numbers % tickets;
  int planes = 0;
  for (std::uint64_t waiting = 2 * kPackWalks; waiting > 0; waiting = waiting * unowned / numbers) {
    planes += bits;
  }
  return planes;
}

/// A few more bits can save rounds: 5 tickets own 5 of 8 numbers, but 15 of 16.
int cheapest_bits(std::uint32_t tickets) {
  const auto fewest = static_cast<int>(std::bit_width(tickets - 1));
  int best = fewest;
  for (int bits = fewest + 1; bits <= fewest + 3; ++bits) {
    if (planes_drawn(tickets, bits) < planes_drawn(tickets, best)) best = bits;
  }
  return best;
}

}  // namespace

Lottery make_lottery(std::uint32_t tickets, int prize_bits,
                     const PlaneMap::Function& prize_of_ticket) {
  const int bits = cheapest_bits(tickets);
  const std::uint32_t numbers = 1U << bits;
  const std::uint32_t per_ticket = numbers / tickets;
  Lottery lottery;
  if (per_ticket * tickets < numbers)
    lottery.headroom = headroom_above(per_ticket * tickets - 1, bits);
  lottery.prize = make_plane_map(bits, prize_bits, [=](std::uint32_t number) {
    return prize_of_ticket(std::min(number / per_ticket, tickets - 1));
  });
  return lottery;
}

}  // namespace knightwalk
