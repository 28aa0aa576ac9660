---
tpch_generator: "{{ campaign_settings.bench_tpch.generator | default('', true) }}"
