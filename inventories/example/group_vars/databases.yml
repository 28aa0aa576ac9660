---
# The login needs sudo.
ansible_user: admin
ansible_python_interpreter: auto_silent

# A campaign reboots the host many times, some of them with its protections off. Set this to true to allow that.
bench_dedicated_host: false

# Units of the host's own databases, which must not start while mitigations are off.
bench_hold_units: []

# With nothing more, the host as it boots is compared with mitigations=off on read-only and read-write pgbench.
