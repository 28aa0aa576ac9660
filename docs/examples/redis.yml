---
# Debian: apt install redis-server redis-tools
bench_workloads:
  - name: cache
    tool: command
    start: redis-server --port 0 --unixsocket redis.sock --save ''
    ready: redis-cli -s redis.sock ping
    warmup: redis-benchmark -s redis.sock -q -t set -r 10000 -n 20000
    run: redis-benchmark -s redis.sock -q -t get -r 10000 -n 300000 -P 8
    value: 'GET: ([0-9.]+) requests per second'
    unit: ops/s
    better: higher
    client_threads: 1
