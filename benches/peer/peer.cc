// The peer: what a careful C++ team would deploy instead. Stock gRPC C++, the
// same packed schema, and a tuned scalar algorithm per problem. It validates
// nothing: give it only valid typed cases within the statements' limits.
//
//   peer serve ADDRESS    serve Evaluate
//   peer core FILE        time the solvers alone on one serialized EvaluateRequest
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>

#include "gridjudge/v1/judge.grpc.pb.h"

using namespace gridjudge::v1;

namespace {

// Steps apps one cell at a time on a torus, repainting only their two edges;
// an app left across the seam steps again.
void solve(const AppsInput& in, Board* out) {
  const int extent[2] = {int(in.board().rows()), int(in.board().columns())};
  const int stride[2] = {extent[1], 1};
  struct App { uint8_t at[2], size, queued; } apps[101] = {};
  uint8_t grid[100];
  for (int r = 0, i = 0; r < extent[0]; r++)
    for (int c = 0; c < extent[1]; c++, i++) {
      App& app = apps[grid[i] = in.board().cells(i)];
      if (!app.size) app.at[0] = r, app.at[1] = c;
      app.size = c - app.at[1] + 1;
    }
  apps[0].queued = 1;
  uint8_t queue[256];
  for (int i = 0; i < in.app_ids_size(); i++) {
    const int axis = in.arrows(i) & 1, length = extent[axis];
    const bool back = in.arrows(i) >= ARROW_LEFT;
    const int along = stride[axis], across = stride[1 - axis];
    auto wrap = [length](int v) { return v >= length ? v - length : v; };
    uint8_t head = 0, tail = 0;
    queue[tail++] = in.app_ids(i);
    while (head != tail) {
      const uint8_t id = queue[head++];
      App& app = apps[id];
      const int from = app.at[axis], to = wrap(from + (back ? length - 1 : 1));
      uint8_t* lane = grid + app.at[1 - axis] * across;
      uint8_t* left = lane + (back ? wrap(from + app.size - 1) : from) * along;
      uint8_t* entered = lane + (back ? to : wrap(from + app.size)) * along;
      app.queued = 1;
      for (int k = 0; k < app.size; k++, left += across, entered += across) {
        *left = *left == id ? 0 : *left;
        const uint8_t hit = *entered;
        queue[tail] = hit;
        tail += !apps[hit].queued;
        apps[hit].queued = 1;
        *entered = id;
      }
      app.at[axis] = to;
      queue[tail] = id;
      tail += app.queued = to + app.size > length;
    }
  }
  out->set_rows(extent[0]);
  out->set_columns(extent[1]);
  out->mutable_cells()->Add(grid, grid + extent[0] * extent[1]);
}

// Walks the queries backwards, keeping the interval of starts on each axis.
// Blocks are first split by axis so that the walk itself has no branches.
uint64_t solve(const BallInput& in) {
  constexpr int kBlock = 256;
  const int64_t last[2] = {in.m() - 1, in.n() - 1};
  int64_t low[2] = {in.y(), in.x()}, high[2] = {in.y(), in.x()};
  auto whole = [&](int axis) { return low[axis] == 0 && high[axis] == last[axis]; };
  for (int end = in.directions_size(); end > 0 && !(whole(0) && whole(1)); end -= kBlock) {
    int32_t steps[2][kBlock];
    int columns = 0, rows = 0;
    for (int i = end - 1; i >= std::max(end - kBlock, 0); i--) {
      const int direction = in.directions(i), flip = -(direction & 1);
      steps[0][columns] = steps[1][rows] = (int32_t(in.distances(i)) ^ flip) - flip;
      rows += direction >> 1;
      columns += 1 - (direction >> 1);
    }
    for (int axis = 0; axis < 2; axis++) {
      int64_t from = low[axis], to = high[axis], emptied = 0;
      for (int i = 0; i < (axis ? rows : columns); i++) {
        from = std::max<int64_t>(from + (steps[axis][i] & -int64_t(from != 0)), 0);
        to = std::min<int64_t>(to + (steps[axis][i] & -int64_t(to != last[axis])), last[axis]);
        emptied |= to - from;
      }
      if (emptied < 0) return 0;
      low[axis] = from, high[axis] = to;
    }
  }
  return (high[0] - low[0] + 1) * (high[1] - low[1] + 1);
}

// Rechecks only the pieces that a removed one can have supported.
void solve(const FrameInput& in, Structure* out) {
  constexpr int kPad = 2, kRight = 112, kUp = 1;
  constexpr uint8_t kPillar = 1, kBeam = 2;
  uint8_t wall[106 * kRight] = {};
  for (int x = 0; x < 106; x++) wall[x * kRight + kPad - kUp] = kPillar;  // the floor
  auto pillar_stands = [](const uint8_t* p) { return (p[-kUp] & kPillar) || ((p[0] | p[-kRight]) & kBeam); };
  auto beam_stands = [](const uint8_t* p) {
    return ((p[-kUp] | p[kRight - kUp]) & kPillar) || (p[-kRight] & p[kRight] & kBeam);
  };
  auto pillar_ok = [&](const uint8_t* p) { return !(*p & kPillar) || pillar_stands(p); };
  auto beam_ok = [&](const uint8_t* p) { return !(*p & kBeam) || beam_stands(p); };
  int top[101] = {};
  for (int i = 0; i < in.xs_size(); i++) {
    uint8_t* p = wall + (in.xs(i) + kPad) * kRight + in.ys(i) + kPad;
    const bool beam = in.kinds(i) == PIECE_KIND_BEAM;
    const uint8_t bit = beam ? kBeam : kPillar, before = *p;
    top[in.xs(i)] = std::max<int>(top[in.xs(i)], in.ys(i));
    if (in.actions(i) == FRAME_ACTION_INSTALL) {
      if (beam ? beam_stands(p) : pillar_stands(p)) *p |= bit;
      continue;
    }
    *p &= ~bit;
    const bool ok = beam ? pillar_ok(p) && pillar_ok(p + kRight) && beam_ok(p - kRight) && beam_ok(p + kRight)
                         : pillar_ok(p + kUp) && beam_ok(p + kUp) && beam_ok(p + kUp - kRight);
    if (!ok) *p = before;
  }
  for (uint32_t x = 0; x <= in.n(); x++)
    for (int y = 0; y <= top[x]; y++)
      for (int kind = 0; kind < 2; kind++)
        if (wall[(x + kPad) * kRight + y + kPad] >> kind & 1) {
          out->add_xs(x);
          out->add_ys(y);
          out->add_kinds(PieceKind(kind));
        }
}

void solve(const EvaluateRequest& request, EvaluateResponse* response) {
  for (const TestCase& c : request.cases()) {
    CaseResult* result = response->add_results();
    result->set_id(c.id());
    Answer* answer = result->mutable_answer();
    if (c.has_apps()) solve(c.apps(), answer->mutable_apps());
    if (c.has_ball()) answer->set_ball(solve(c.ball()));
    if (c.has_frame()) solve(c.frame(), answer->mutable_frame());
  }
}

class Peer final : public JudgeService::Service {
  grpc::Status Evaluate(grpc::ServerContext*,
                        grpc::ServerReaderWriter<EvaluateResponse, EvaluateRequest>* stream) override {
    std::vector<char> block(8 << 20);
    google::protobuf::Arena arena(block.data(), block.size());
    for (uint64_t cases = 0;; arena.Reset()) {
      auto* request = google::protobuf::Arena::CreateMessage<EvaluateRequest>(&arena);
      auto* response = google::protobuf::Arena::CreateMessage<EvaluateResponse>(&arena);
      if (!stream->Read(request)) {
        response->mutable_summary()->set_cases(cases);
        stream->Write(*response);
        return grpc::Status::OK;
      }
      solve(*request, response);
      cases += request->cases_size();
      stream->Write(*response);
    }
  }
};

double solver_nanos_per_case(const char* path) {
  EvaluateRequest request;
  std::ifstream file(path, std::ios::binary);
  request.ParseFromIstream(&file);
  std::vector<char> block(64 << 20);
  double best = 1e18;
  for (int round = 0; round < 9; round++) {
    google::protobuf::Arena arena(block.data(), block.size());
    const auto start = std::chrono::steady_clock::now();
    solve(request, google::protobuf::Arena::CreateMessage<EvaluateResponse>(&arena));
    best = std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
  }
  return best / request.cases_size();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  if (!strcmp(argv[1], "core")) return printf("%f\n", solver_nanos_per_case(argv[2])) < 0;
  Peer peer;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(argv[2], grpc::InsecureServerCredentials());
  builder.SetMaxReceiveMessageSize(32 << 20);
  builder.RegisterService(&peer);
  builder.BuildAndStart()->Wait();
}
