---
# Debian: apt install mariadb-server sysbench
bench_workloads:
  - name: oltp
    tool: command
    env:
      SERVER: --no-defaults --datadir=./data --socket=../mysql.sock --skip-networking --skip-grant-tables
      SYSBENCH: oltp_read_only --db-driver=mysql --mysql-socket=mysql.sock --table-size=20000
    setup: |
      mariadb-install-db --no-defaults --datadir="$PWD/data" --skip-test-db
      mariadbd $SERVER &
      until mariadb --no-defaults --socket=mysql.sock -e 'CREATE DATABASE sbtest'; do kill -0 $!; sleep 0.2; done
      sysbench $SYSBENCH prepare
      mariadb --no-defaults --socket=mysql.sock -e SHUTDOWN
      wait
    start: mariadbd $SERVER
    ready: mariadb --no-defaults --socket=mysql.sock -e 'SELECT 1'
    warmup: sysbench $SYSBENCH --threads=4 --time=1 run
    run: sysbench $SYSBENCH --threads=4 --time=2 run
    value: 'transactions: +[0-9]+ +\(([0-9.]+) per sec'
    unit: tps
    better: higher
    client_threads: 4
