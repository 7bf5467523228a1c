#include "games/batch.hpp"

#include <utility>

namespace plypipe {

void BatchParser::parse(Batch& batch, const Accept& accept) {
  const Chunk& chunk = batch.chunk;
  batch.lines = batch.records = batch.accepted = 0;
  batch.rejects.clear();
  batch_ = &batch;
  accept_ = &accept;
  counted_ = chunk.text().data();

  if (chunk.holds == Chunk::Holds::StartOfLargeRecord) {
    builder_.reset();
    builder_.fail_for_size();
    end_record(chunk.text());
  } else if (chunk.holds == Chunk::Holds::Records && chunk.size > 0) {
    chunk.file->format->parse(chunk.text(), chunk.failure ? TextEnd::CutOff : TextEnd::Whole, *this);
  }
  count_lines_up_to(chunk.text().data() + chunk.size);
}

bool BatchParser::admit(bool judge_later) {
  builder_.end_tags();
  judge_later_ = judge_later;
  dropped_ = !judge_later && !builder_.flaw() && admit_ && !admit_(builder_.game());
  if (!dropped_ && !builder_.flaw()) builder_.begin_moves();
  return !dropped_ && !builder_.flaw();
}

void BatchParser::end_record(std::string_view text) {
  const bool dropped = std::exchange(dropped_, false), unjudged = std::exchange(judge_later_, false);
  if (text.size() > kLargestGame) builder_.fail_for_size();
  if (builder_.flaw() && !dropped) {
    count_lines_up_to(text.data());
    batch_->rejects.push_back({*builder_.flaw(), text, batch_->lines, batch_->records, batch_->accepted});
  } else if (!dropped && (!unjudged || !admit_ || admit_(builder_.game()))) {
    builder_.finish();
    (*accept_)(builder_.game());
    ++batch_->accepted;
  }
  ++batch_->records;
}

void BatchParser::count_lines_up_to(const char* place) {
  batch_->lines += count_line_ends({std::exchange(counted_, place), place});
}

}  // namespace plypipe
