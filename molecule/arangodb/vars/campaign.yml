---
scratch: "{{ lookup('ansible.builtin.env', 'SCRATCH') }}"
double: "{{ scratch }}/arangodb3-linux-3.6.16.tar.gz"
bench_data_dir: "{{ scratch }}/work"
bench_results: "{{ scratch }}/results"
bench_arangodb: "{{ lookup('ansible.builtin.file', scratch ~ '/package.json') | from_json }}"
bench_variants: [{name: plain}, {name: twin}]
bench_max_rounds: 1
bench_workloads:
  - {name: inserts, tool: arangobench, requests: 500, concurrency: 2, async: [false, true]}
