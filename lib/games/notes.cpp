#include "games/notes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace plypipe::inline games {
namespace {

// The readers leave each comment of such a text in braces, or else between a semicolon and a line end.
void edit_comments_in(std::string& movetext, const std::function<void(std::string&)>& edit) {
  std::string edited;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = movetext.find_first_of("{;", done)) != std::string::npos;) {
    const std::string_view end = movetext[open] == '{' ? " }" : "\n";
    const std::size_t close = std::min(movetext.find(end.back(), open), movetext.size());
    std::string comment(trim(std::string_view(movetext).substr(open + 1, close - open - 1)));
    edit(comment);
    edited.append(movetext, done, open - done);
    if (!comment.empty()) edited.append({movetext[open], ' '}).append(comment).append(end);
    done = std::min(close + 1, movetext.size());
  }
  movetext.replace(0, done, edited);
  movetext.erase(movetext.find_last_not_of(' ') + 1);
}

}  // namespace

PlyNote& note_at(Notes& notes, std::size_t index) {
  const auto place = std::ranges::lower_bound(notes, index, {}, &PlyNote::index);
  return place != notes.end() && place->index == index ? *place : *notes.insert(place, {.index = index});
}

void remove_empty(Notes& notes) {
  std::erase_if(notes, [](const PlyNote& note) { return note == PlyNote{.index = note.index}; });
}

void edit_comments(Notes& notes, const std::function<void(std::string&)>& edit) {
  for (PlyNote& note : notes) {
    for (auto* comments : {&note.before, &note.comments}) {
      std::ranges::for_each(*comments, edit);
      std::erase(*comments, "");
    }
    for (Variation& variation : note.variations) {
      edit_comments(variation.notes, edit);
      edit_comments_in(variation.text, edit);
    }
    std::erase_if(note.variations,
                  [](const Variation& line) { return line.moves.empty() && trim(line.text).empty(); });
  }
  remove_empty(notes);
}

void erase_commands(std::string& comment,
                    const std::function<bool(std::string_view name, std::string_view argument)>& chosen) {
  const std::string_view text = comment;
  std::string kept;
  std::size_t done = 0;
  for (std::size_t open = 0, close = 0; (open = text.find("[%", close)) != std::string_view::npos &&
                                        (close = text.find(']', open)) != std::string_view::npos;) {
    std::string_view command = text.substr(open + 2, close - open - 2);
    const std::string_view name = take_word(command);
    if (!chosen(name, trim(command))) continue;
    kept += text.substr(done, open - done);
    done = close + 1;
    while (done < text.size() && is_space(text[done]) && (kept.empty() || is_space(kept.back()))) ++done;
  }
  if (done > 0) comment = trim(kept += text.substr(done));
}

}  // namespace plypipe::inline games
