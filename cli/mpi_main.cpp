// Rank 0 is the whole program, and the only one to read or write a file. The others serve its
// requests.
#include <fmt/format.h>
#include <mpi.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <iostream>
#include <stdexcept>
#include <thread>
#include <tuple>

#include "cli/program.hpp"

namespace knightwalk::cli {
namespace {

/// The tags of messages.
constexpr int kWork = 0;
constexpr int kError = 1;
constexpr int kEnd = 2;

struct Message {
  int tag;
  std::string text;
};

void send_to(int rank, const Message& message) {
  MPI_Send(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, rank, message.tag,
           MPI_COMM_WORLD);
}

Message receive_from(int rank) {
  MPI_Status status;
  // MPI's own wait spins, which would take a core from the ranks that are at work.
  for (int arrived = 0;
       MPI_Iprobe(rank, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status), arrived == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  Message message{status.MPI_TAG, std::string(size, ' ')};
  MPI_Recv(message.text.data(), size, MPI_CHAR, rank, message.tag, MPI_COMM_WORLD, &status);
  return message;
}

void serve(int argc, char** argv) {
  // Rank 0 decides how the job ends.
  for (const int signal : {SIGINT, SIGTERM}) std::ignore = std::signal(signal, SIG_IGN);
  std::optional<Machine> machine;
  for (Message request = receive_from(0); request.tag != kEnd; request = receive_from(0)) {
    try {
      if (!machine) machine = machine_of(read_command_line(argc, argv).request);
      send_to(0, {kWork, serve_request(request.text, *machine)});
    } catch (const std::exception& error) {
      send_to(0, {kError, error.what()});
    }
  }
}

/// Launchers give a rank one core unless they are told otherwise, which leaves most of a node idle.
void warn_of_idle_cores(int rank) {
  MPI_Comm node{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  int neighbours = 0;
  MPI_Comm_size(node, &neighbours);
  MPI_Comm_free(&node);
  const long cores = sysconf(_SC_NPROCESSORS_ONLN);
  if (rank > 0 || Machine().thread_count() > 1 || neighbours >= cores) return;
  std::cerr << fmt::format(
      "Warning: rank 0 has one core, and its node has {} for {}; use mpirun --bind-to none, or "
      "srun --cpus-per-task.\n",
      cores, counted(neighbours, "rank"));
}

int lead(int argc, char** argv, int ranks) {
  int busy = 0;
  const auto send = [&](int helper, const std::string& request) {
    send_to(helper + 1, {kWork, request});
    ++busy;
  };
  const auto receive = [&](int helper) {
    Message reply = receive_from(helper + 1);
    --busy;
    if (reply.tag == kError)
      throw std::runtime_error(fmt::format("rank {}: {}", helper + 1, reply.text));
    return std::move(reply.text);
  };
  const int code = run_program(argc, argv, {ranks - 1, send, receive});
  if (busy > 0) MPI_Abort(MPI_COMM_WORLD, code);
  for (int rank = 1; rank < ranks; ++rank) send_to(rank, {kEnd, ""});
  return code;
}

}  // namespace
}  // namespace knightwalk::cli

int main(int argc, char** argv) try {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  knightwalk::cli::warn_of_idle_cores(rank);
  int code = 0;
  if (rank == 0) {
    code = knightwalk::cli::lead(argc, argv, ranks);
  } else {
    knightwalk::cli::serve(argc, argv);
  }
  MPI_Finalize();
  return code;
} catch (const std::exception& error) {
  std::cerr << "knightwalk: " << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
