---
argument_specs:
  main:
    short_description: Install and hold exact versions of packages, or put the originals back
    description:
      - Moves packages up or down, after saving the installed versions on the host. A pin that would remove a package,
        or whose original cannot be saved, is refused. Needs root.
      - The packages' own scripts run, so pinned microcode is in the default initramfs from the next boot on.
    options:
      packages_pins: &pins
        description:
          - Package names, each to a version, or to a C(file) on the controller or a C(url), with its C(sha256).
        type: dict
        default: {}
      packages_state:
        description: C(restored) undoes every pin that this entry point has made, and checks the outcome.
        type: str
        choices: [pinned, restored]
        default: pinned
  resolve:
    short_description: Check a campaign's kernels and packages against the host
    description:
      - Changes nothing. Sets C(packages_resolved), with the C(variants) made exact, C(problems) and C(notes).
    options:
      packages_pins: *pins
      packages_variants: &variants
        description: The plan's variants.
        type: list
        elements: dict
        default: []
  prepare:
    short_description: Install a campaign's pins, and make each variant's kernel and microcode bootable
    description:
      - Leaves the default entry and its initramfs alone. Sets C(packages_boot), which gives each variant's C(linux)
        and C(initrd) where they are not the default's, and the C(microcode) read back from that initramfs.
    options:
      packages_pins: *pins
      packages_variants: *variants
  restore:
    short_description: Undo prepare
    description:
      - Sets C(packages_differences), which lists how packages, holds and boot files still differ from the record.
    options: {}
