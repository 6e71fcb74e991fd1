// The peer: what a careful C++ team would deploy instead. Stock gRPC C++, the
// same packed schema, simdjson for JSON, and a tuned scalar algorithm per problem.
// It validates nothing: give it only valid cases within the statements' limits.
//
//   peer serve ADDRESS    serve Evaluate
//   peer eval FILE        answer a JSON Lines file as `gridjudge eval` does
#include <grpcpp/grpcpp.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>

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

void solve(const TestCase& c, Answer* answer) {
  if (c.has_apps()) solve(c.apps(), answer->mutable_apps());
  if (c.has_ball()) answer->set_ball(solve(c.ball()));
  if (c.has_frame()) solve(c.frame(), answer->mutable_frame());
}

// Reads, solves and prints JSON cases, keeping every buffer from one to the next.
class JsonSolver {
 public:
  std::string_view id;
  const char* problem;

  // `text` must be followed by SIMDJSON_PADDING readable bytes.
  std::string_view answer(std::string_view text) {
    read(text);
    char* at = printed_;
    auto number = [&](uint64_t value) { at = std::to_chars(at, at + 20, value).ptr; };
    auto rows = [&](int height, int width, auto cell) {
      *at++ = '[';
      for (int r = 0; r < height; r++) {
        for (int c = 0; c < width; c++) *at++ = c ? ',' : '[', number(cell(r, c));
        *at++ = ']', *at++ = ',';
      }
      at -= height > 0;
      *at++ = ']';
    };
    if (*problem == 'a') {
      board_.Clear();
      solve(apps_, &board_);
      const int width = board_.columns();
      rows(board_.rows(), width, [&](int r, int c) { return board_.cells(r * width + c); });
    } else if (*problem == 'b') {
      *at++ = '"', number(solve(ball_)), *at++ = '"';
    } else {
      pieces_.Clear();
      solve(frame_, &pieces_);
      rows(pieces_.xs_size(), 3, [&](int r, int c) {
        return c == 0 ? pieces_.xs(r) : c == 1 ? pieces_.ys(r) : uint32_t(pieces_.kinds(r));
      });
    }
    return {printed_, size_t(at - printed_)};
  }

 private:
  template <class... Columns>
  static void columns(simdjson::ondemand::value table, Columns*... out) {
    (out->Clear(), ...);
    for (auto row : table.get_array()) {
      uint32_t cells[sizeof...(out)], *cell = cells;
      for (auto value : row.get_array()) *cell++ = value.get_uint64().value_unsafe();
      cell = cells;
      (out->Add(*cell++), ...);
    }
  }

  void read(std::string_view text) {
    simdjson::ondemand::document document =
        parser_.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING);
    for (simdjson::ondemand::field field : document.get_object()) {
      const char* key = field.key().raw();
      simdjson::ondemand::value value = field.value();
      switch (key[0]) {
        case 'i': id = value.get_string().value_unsafe(); break;
        case 'n': ball_.set_n(value.get_uint64()), frame_.set_n(ball_.n()); break;
        case 'm': ball_.set_m(value.get_uint64()); break;
        case 'x': ball_.set_x(value.get_uint64()); break;
        case 'y': ball_.set_y(value.get_uint64()); break;
        case 'c': problem = "apps", columns(value, apps_.mutable_app_ids(), apps_.mutable_arrows()); break;
        case 'q': problem = "ball", columns(value, ball_.mutable_directions(), ball_.mutable_distances()); break;
        default:
          if (key[1] == 'u') {
            problem = "frame";
            columns(value, frame_.mutable_xs(), frame_.mutable_ys(), frame_.mutable_kinds(), frame_.mutable_actions());
            break;
          }
          Board* board = apps_.mutable_board();
          board->Clear();
          for (auto row : value.get_array()) {
            for (auto cell : row.get_array()) board->add_cells(cell.get_uint64().value_unsafe());
            board->set_rows(board->rows() + 1);
          }
          board->set_columns(board->cells_size() / board->rows());
      }
    }
  }

  simdjson::ondemand::parser parser_;
  AppsInput apps_;
  BallInput ball_;
  FrameInput frame_;
  Board board_;
  Structure pieces_;
  char printed_[16 << 10];
};

class Peer final : public JudgeService::Service {
  grpc::Status Evaluate(grpc::ServerContext*,
                        grpc::ServerReaderWriter<EvaluateResponse, EvaluateRequest>* stream) override {
    std::vector<char> block(8 << 20);
    google::protobuf::Arena arena(block.data(), block.size());
    JsonSolver json;
    std::string padded;
    for (uint64_t cases = 0;; arena.Reset()) {
      auto* request = google::protobuf::Arena::CreateMessage<EvaluateRequest>(&arena);
      auto* response = google::protobuf::Arena::CreateMessage<EvaluateResponse>(&arena);
      if (!stream->Read(request)) {
        response->mutable_summary()->set_cases(cases);
        stream->Write(*response);
        return grpc::Status::OK;
      }
      for (const TestCase& c : request->cases()) {
        CaseResult* result = response->add_results();
        if (c.has_json()) {
          padded.assign(c.json()).append(simdjson::SIMDJSON_PADDING, ' ');
          const std::string_view answer = json.answer({padded.data(), c.json().size()});
          result->mutable_answer()->set_json(answer.data(), answer.size());
          result->set_id(json.id.data(), json.id.size());
        } else {
          result->set_id(c.id());
          solve(c, result->mutable_answer());
        }
      }
      cases += request->cases_size();
      stream->Write(*response);
    }
  }
};

// Reads the file through one buffer, which the statements' longest line fits.
int eval(const char* path) {
  constexpr size_t kStep = 256 << 10;
  static char buffer[(8 << 20) + simdjson::SIMDJSON_PADDING];
  static JsonSolver json;
  std::string out;
  FILE* file = fopen(path, "rb");
  for (size_t held = 0, got; (got = fread(buffer + held, 1, kStep, file)); out.clear()) {
    char *line = buffer, *from = buffer + held, *end = from + got;
    for (char* stop; (stop = static_cast<char*>(memchr(from, '\n', end - from))); from = line = stop + 1) {
      const std::string_view answer = json.answer({line, size_t(stop - line)});
      out.append("{\"id\":\"").append(json.id).append("\",\"problem\":\"").append(json.problem);
      out.append("\",\"answer\":").append(answer).append("}\n");
    }
    held = end - line;
    if (line != buffer) memmove(buffer, line, held);
    fwrite(out.data(), 1, out.size(), stdout);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  if (!strcmp(argv[1], "eval")) return eval(argv[2]);
  Peer peer;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(argv[2], grpc::InsecureServerCredentials());
  builder.SetMaxReceiveMessageSize(32 << 20);
  builder.RegisterService(&peer);
  builder.BuildAndStart()->Wait();
}
