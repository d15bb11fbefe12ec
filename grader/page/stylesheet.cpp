#include "grader/page/html.h"

namespace lab {

// A tone sets --ink and --wash, which every part then draws with. Colour never carries a meaning alone.
Html stylesheet() {
  return markup(R"(<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --text: #1b212b; --faint: #586273; --rule: #dde1e8;
  --code: #f7f8fa; --accent: #2457c5; --good: #14703c; --warn: #8a5200; --bad: #b3261e;
  --ink: var(--accent); --wash: #7f8ba31f; --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #0f1319; --card: #181e27; --text: #e5e9f0; --faint: #9ca8ba; --rule: #2d3644; --code: #12171e;
    --accent: #86aeff; --good: #63d394; --warn: #f0bb5e; --bad: #ff9088; }
}
.good { --ink: var(--good); --wash: #22b2601f; }
.warn { --ink: var(--warn); --wash: #f0a01424; }
.bad { --ink: var(--bad); --wash: #f0463c1c; }
.plain { --ink: var(--faint); --wash: #7f8ba31f; }

* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 66rem; padding: 2.5rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 1.25rem; font-size: clamp(1.6rem, 5vw, 2.3rem); line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 0; font-size: 1.25rem; line-height: 1.3; }
h3 { margin: 1.5rem 0 .5rem; font-size: 1rem; }
p, ul { margin: .6rem 0; }
ul { padding-left: 1.25rem; }
a { color: var(--accent); text-underline-offset: .15em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre { font: .85rem/1.6 var(--mono); }
pre { margin: .5rem 0; padding: .7rem .9rem; border: 1px solid var(--rule); border-radius: .5rem;
  background: var(--code); white-space: pre-wrap; }
pre.command { -webkit-user-select: all; user-select: all; }
summary { padding: .3rem 0; cursor: pointer; color: var(--faint); }
small, .faint, dt, figcaption { color: var(--faint); }
.kind { margin: 0 0 .3rem; color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .07em;
  text-transform: uppercase; }

nav { display: flex; flex-wrap: wrap; gap: .3rem 1.25rem; margin-top: 1rem; font-size: .9rem; }
h3 small { margin-left: .4rem; font-weight: 400; }
section, .tiles > div { border: 1px solid var(--rule); border-radius: .75rem; background: var(--card); }
section { margin-top: 1.25rem; padding: 1.25rem 1.5rem; }
.heading { display: flex; flex-wrap: wrap; align-items: center; gap: .3rem .7rem; margin-bottom: .75rem; }
.subtitle { margin: -.6rem 0 .75rem; color: var(--faint); }
.aside { margin-left: auto; font-size: 1.1rem; font-weight: 600; font-variant-numeric: tabular-nums; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .75rem; margin: 0; }
.tiles > div { padding: .8rem 1.1rem; }
.tiles dt { font-size: .85rem; }
.tiles dd { margin: 0; font-size: 1.7rem; font-weight: 650; line-height: 1.25; }
.tiles small, .aside small { font-size: 1rem; font-weight: 400; }
.badge { display: inline-block; padding: .05rem .6rem; border-radius: 1rem; background: var(--wash); color: var(--ink);
  font-size: .8rem; font-weight: 600; white-space: nowrap; }
.notice { margin: .75rem 0; padding: .6rem .9rem; border-left: 3px solid var(--ink); border-radius: 0 .4rem .4rem 0;
  background: var(--wash); }
.notice p { margin: .15rem 0; }
.notice strong { color: var(--ink); }
.record { display: grid; grid-template-columns: auto 1fr; gap: .1rem 1rem; margin: .5rem 0; font-size: .9rem; }
.record dt { white-space: nowrap; }
.record dd { margin: 0; }

.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: .45rem .9rem .45rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
tbody tr:last-child > * { border-bottom: 0; }
tbody th p { margin: 0; color: var(--faint); font-size: .9rem; font-weight: 400; }
thead th { color: var(--faint); font-size: .8rem; font-weight: 600; }
tbody th { position: sticky; left: 0; min-width: 9.5rem; background: var(--card); font-weight: 500; overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
.bar { display: inline-block; width: clamp(2.5rem, 12vw, 8rem); height: .5rem; margin: 0 0 .1rem .6rem; overflow: hidden;
  border-radius: 1rem; background: var(--wash); }
.bar span { display: block; height: 100%; background: var(--ink); }
.spread { display: flex; gap: clamp(.15rem, 1vw, .6rem); margin: 0; padding: 0; list-style: none; }
.spread li { display: flex; flex: 1; flex-direction: column-reverse; min-width: 0; text-align: center; font-size: .85rem; }
.spread i { border-radius: .3rem .3rem 0 0; background: var(--accent); }
.spread small { border-top: 1px solid var(--faint); padding-top: .2rem; font-size: clamp(.6rem, 2vw, .8rem);
  white-space: nowrap; }
.bar, .spread i { print-color-adjust: exact; -webkit-print-color-adjust: exact; }

.listing { margin: .5rem 0; overflow: hidden; border: 1px solid var(--rule); border-radius: .5rem; background: var(--code); }
.listing summary, .listing > p { margin: 0; padding: .3rem .9rem; font-size: .85rem; outline-offset: -2px; }
.listing .notice { margin: 0; padding-left: 3.3rem; border-radius: 0; background: var(--card);
  border-bottom: 1px solid var(--rule); }
.line { display: flex; border-left: 3px solid transparent; }
.line::before { flex: none; width: 3.3rem; padding-right: .9rem; box-sizing: border-box; content: attr(data-line);
  color: var(--faint); font: .85rem/1.6 var(--mono); text-align: right; }
.line code { min-width: 0; white-space: pre-wrap; tab-size: 4; }
.line.bad, .line.warn { border-color: var(--ink); background: var(--wash); }
.grids { display: flex; flex-wrap: wrap; gap: .75rem 2rem; }
.grids table { width: auto; font: .8rem/1.5 var(--mono); }
.grids caption { padding-bottom: .2rem; font: 600 .85rem system-ui, sans-serif; text-align: left; white-space: nowrap; }
.grids table :is(th, td) { min-width: 0; padding: .15rem .45rem; text-align: right; white-space: nowrap; }
.grids table th { border: 0; color: var(--faint); font-weight: 400; }
.grids table tbody tr td { border: 1px solid var(--rule); }
.grids td.bad { background: var(--wash); color: var(--ink); font-weight: 700; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)); gap: 1rem; }
figure { margin: 0; }
img { display: block; width: 100%; max-height: 36rem; border-radius: .4rem; background: #000; object-fit: contain; }
figcaption { margin-top: .3rem; font-size: .9rem; }
@media (max-width: 36rem) {
  body { padding: 1.5rem .6rem; }
  section { padding: 1rem .8rem; }
  table { font-size: .9rem; }
  th, td { padding-right: .5rem; }
  tbody th { min-width: 7rem; }
  td .bar { display: none; }
  .line code { font-size: .75rem; }
  .line::before { width: 2.5rem; padding-right: .5rem; font-size: .75rem; }
  .listing .notice { padding-left: .8rem; }
}
</style>)");
}

}  // namespace lab
