#include "report/figures.hpp"

#include <algorithm>

namespace plypipe::report {

Figure with_panels(Figure figure, Datasets datasets,
                   const std::function<Panel(const census::GameStats&)>& draw) {
  for (const Tables& dataset : datasets) {
    const bool empty = dataset.stats->total(census::Games).count == 0;
    figure.panels.push_back(empty ? Panel{.sentence = "There are no games."} : draw(*dataset.stats));
    figure.panels.back().name = dataset.name;
  }
  return figure;
}

Series columns(std::string name, const census::StatRows& bins, double width) {
  Series series{.name = std::move(name), .mark = Mark::Columns, .width = width};
  // A year is labelled at its middle, and a bin at its start.
  for (const census::StatRow& bin : bins)
    series.points.push_back({bin.number() + (width > 1 ? width / 2 : 0), 100 * bin.share});
  return series;
}

census::StatRows between(census::StatRows bins, double low_share, double high_share) {
  const int low = quantile_bin(bins, low_share), high = quantile_bin(bins, high_share);
  std::erase_if(bins, [&](const census::StatRow& bin) { return bin.number() < low || bin.number() > high; });
  return bins;
}

Panel result_bars(const census::StatRows& rows, Viewpoint viewpoint,
                  const std::function<std::string(const census::StatRow&)>& remark) {
  const bool white = viewpoint == Viewpoint::White;
  std::array<Series, 4> parts{{{white ? "White wins" : "wins", Mark::Bars, Ink::Win},
                               {"draws", Mark::Bars, Ink::Draw},
                               {white ? "Black wins" : "losses", Mark::Bars, Ink::Loss},
                               {"unfinished", Mark::Bars, Ink::Reference}}};
  Panel panel;
  for (const census::StatRow& row : rows) {
    const std::array counts{row.wins, row.draws, row.losses, row.count - std::min(row.count, row.finished())};
    for (std::size_t i = 0; i < parts.size(); ++i)
      if (counts[i] > 0)
        parts[i].points.push_back({100 * row.share * counts[i] / row.count, 1.0 * panel.rows.size()});
    panel.rows.push_back({row.item, remark(row)});
  }
  for (Series& part : parts) panel.add(std::move(part));
  return panel;
}

std::uint64_t enough_of(std::uint64_t games) { return std::clamp<std::uint64_t>(games / 50, 1, 50); }

std::optional<double> middle_of_band(std::string_view band) {
  const std::size_t end = std::min(band.find_first_of("-+"), band.size());
  const auto low = parse_number<int>(band.substr(0, end));
  if (!low) return std::nullopt;
  const auto high = parse_number<int>(band.substr(std::min(end + 1, band.size())));
  return high ? (1.0 + *low + *high) / 2 : *low;
}

}  // namespace plypipe::report
