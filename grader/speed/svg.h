// The few shapes that the charts are drawn with.
#pragma once

#include <string>
#include <string_view>

namespace lab::svg {

inline constexpr std::string_view kInk = "#1f2933";
inline constexpr std::string_view kGrey = "#7b8794";
inline constexpr std::string_view kFaint = "#e4e7eb";
// These four stay apart for colour-blind readers.
inline constexpr std::string_view kBlue = "#0072b2";
inline constexpr std::string_view kOrange = "#e69f00";
inline constexpr std::string_view kGreen = "#009e73";
inline constexpr std::string_view kRed = "#d55e00";

struct Point {
  double x = 0;
  double y = 0;
};

struct Lettering {
  std::string_view anchor = "start";
  int size = 13;
  std::string_view colour = kInk;
  int degrees = 0;
};

std::string text(Point at, std::string_view words, const Lettering& lettering = {});
std::string line(Point from, Point to, std::string_view colour, double width = 1);
std::string box(Point corner, Point size, std::string_view colour);
/// `tip` shows under the pointer.
std::string dot(Point centre, double radius, std::string_view colour, std::string_view tip);

/// A whole file, with a white card behind `shapes` and its title at the top.
std::string card(Point size, std::string_view title, std::string_view shapes);

}  // namespace lab::svg
