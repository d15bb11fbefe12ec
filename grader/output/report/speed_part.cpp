#include "grader/output/report/speed_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/output/html/parts.h"

namespace lab {
namespace {

/// Both axes are logarithmic: from 0.01 to 1,000 FLOP per byte, and over the five powers of ten below the peak.
Html roofline_html(const KernelSpeed& kernel, const emu::GpuFigures& gpu) {
  const emu::LaunchEstimate& launch = kernel.longest;
  if (launch.flops == 0 || launch.memory_bytes == 0) return {};
  const double peak = gpu.peak_gflops();
  const auto x = [](double intensity) {
    return fmt::format("{:.0f}", 60 + 70 * std::clamp(std::log10(intensity) + 2, 0.0, 5.0));
  };
  const auto y = [&](double gflops) {
    return fmt::format("{:.0f}", 24 + 30 * std::clamp(std::log10(peak / gflops), -0.5, 5.0));
  };
  Html ticks;
  for (const double intensity : {0.01, 0.1, 1.0, 10.0, 100.0, 1000.0})
    ticks += markup(R"(<text x="{}" y="192" text-anchor="middle">{}</text>)",
                    {x(intensity), fmt::format("{:g}", intensity)});
  for (int power = 0; std::pow(10, power) < peak; power += 2) {
    const double gflops = std::pow(10, power);
    ticks += markup(R"(<text x="54" y="{}" text-anchor="end">{}</text>)", {y(gflops), fmt::format("{:g}", gflops)});
  }
  return markup(
      R"(<svg viewBox="0 0 430 212" width="430" style="max-width:100%" role="img" aria-label="Roofline chart" )"
      R"(fill="currentColor" font-size="12"><path d="M60 14V178H410" fill="none" stroke="gray"/>)"
      R"(<path d="M60 {}L{} 24H410" fill="none" stroke="currentColor" stroke-width="2"/>{})"
      R"(<text x="235" y="208" text-anchor="middle">FLOP per byte</text><text x="0" y="12">GFLOP/s</text>)"
      R"(<circle cx="{}" cy="{}" r="5" fill="#d55e00"/></svg>)",
      {y(0.01 * gpu.rate.memory_bytes), x(peak / gpu.rate.memory_bytes), ticks, x(launch.flops / launch.memory_bytes),
       y(launch.flops / launch.us / 1000)});
}

Html kernel_html(const KernelSpeed& kernel, const emu::GpuFigures& gpu) {
  std::vector<std::vector<Html>> rows;
  for (const auto& [name, share] : bound_shares(kernel.longest))
    rows.push_back({name, fmt::format("{:.0f}%", 100 * share), bar(share)});
  return folded(kernel_heading(kernel),
                table("What bounds " + kernel.kernel, {{"Bound"}, {"Share of the time", true}, {"To scale"}}, rows) +
                    paragraph(resources_text(kernel)) + paragraph(roofline_text(kernel, gpu)) +
                    roofline_html(kernel, gpu));
}

}  // namespace

Html speed_html(const Speed& speed) {
  const auto times = compared_times(speed);
  const double longest = std::ranges::max_element(times, {}, [](const auto& time) { return time.second; })->second;
  std::vector<std::vector<Html>> rows;
  rows.reserve(times.size());
  for (const auto& [name, us] : times) rows.push_back({name, time_text(us), bar(us / longest)});
  Html html = markup("<h3>{}</h3>\n", {speed_heading(speed)}) +
              table("Estimated times", {{"Of"}, {"Estimate", true}, {"To scale"}}, rows);
  const Finding& change = speed.change;
  if (!change.kind.empty()) {
    const std::string line = change.location.file.empty() ? "" : fmt::format(" is at line {}", change.location.line);
    html += notice("The change most worth making" + line + ".", change.message + " " + change.advice, Tone::kPlain);
  }
  for (const KernelSpeed& kernel : speed.kernels) html += kernel_html(kernel, speed.gpu);
  return html;
}

}  // namespace lab
