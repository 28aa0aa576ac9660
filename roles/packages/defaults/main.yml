---
packages_pins: {}
packages_state: pinned
packages_variants: []
