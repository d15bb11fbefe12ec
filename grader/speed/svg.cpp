#include "grader/speed/svg.h"

#include <fmt/format.h>

#include "grader/output/html/html.h"

namespace lab::svg {

std::string text(Point at, std::string_view words, const Lettering& lettering) {
  return fmt::format(
      "<text transform='translate({:.1f} {:.1f}) rotate({})' text-anchor='{}' font-size='{}' fill='{}'>{}</text>\n",
      at.x, at.y, lettering.degrees, lettering.anchor, lettering.size, lettering.colour, Html(words).str());
}

std::string line(Point from, Point to, std::string_view colour, double width) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-width='{}'/>\n", from.x, from.y, to.x,
                     to.y, colour, width);
}

std::string box(Point corner, Point size, std::string_view colour) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}'/>\n", corner.x, corner.y,
                     size.x, size.y, colour);
}

std::string dot(Point centre, double radius, std::string_view colour, std::string_view tip) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'><title>{}</title></circle>\n", centre.x,
                     centre.y, radius, colour, Html(tip).str());
}

std::string card(Point size, std::string_view title, std::string_view shapes) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif'>\n<title>{2}</title>\n<rect width='{0}' height='{1}' rx='8' "
      "fill='white'/>\n{3}{4}</svg>\n",
      size.x, size.y, Html(title).str(), text({24, 32}, title, {.size = 17}), shapes);
}

}  // namespace lab::svg
