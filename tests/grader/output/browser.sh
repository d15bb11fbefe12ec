# shellcheck shell=bash

# Sets `browser`.
# A snap has a /tmp of its own, and cannot see the page.
find_browser() {
  for browser in chromium chromium-browser google-chrome; do
    browser=$(command -v "$browser") || continue
    [[ $browser == /snap/* ]] || grep -qsI /snap/ "$browser" || return 0
  done
  cannot "it needs Chromium, and not as a snap"
}
