#!/usr/bin/env bash
# Baseline (b), the floor: a campaign's own steps over bare ssh, with no checks, no deadline and no way back.
# Usage: bare.sh SSH_CONFIG RESULTS SCALE WARMUP_SECONDS SECONDS RUNS PARAMETER...
set -euo pipefail
config=$1 results=$2 scale=$3 warmup=$4 seconds=$5 runs=$6
shift 6
mkdir -p "$results"

guest() {
    ssh -F "$config" -o ConnectTimeout=2 -o ControlMaster=auto -o ControlPersist=60 \
        -o ControlPath="$(dirname "$config")/bare.sock" lab "$@"
}

as_postgres='cd /tmp; export PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/bare
postgres() { setpriv --reuid postgres --regid postgres --clear-groups "$@"; }
prove() { cat /proc/cmdline /proc/meminfo /proc/cpuinfo /sys/devices/system/cpu/{vulnerabilities/*,smt/control}; }'

guest bash -e >/dev/null <<END
$as_postgres
postgres initdb --no-sync --auth trust
postgres pg_ctl start -l bare.log
postgres pgbench -i -q -s $scale 2>&1
postgres psql -c 'CREATE EXTENSION pg_prewarm'
postgres pg_ctl stop
END
read -r kernel inherited <<<"$(guest cat /proc/cmdline)"
kernel=${kernel#BOOT_IMAGE=}

trial=0
for parameter in "$@"; do
    trial=$((trial + 1))
    guest bash -e <<END || true  # the reboot may cut the connection
echo 'menuentry bare { linux $kernel $inherited $parameter trial=$trial; initrd ${kernel/vmlinuz/initrd.img}; }' \
    >/boot/grub/custom.cfg
grub-editenv /boot/grub/grubenv set next_entry=bare
systemctl reboot
END
    until guest grep -qw "trial=$trial" /proc/cmdline 2>/dev/null; do sleep 0.5; done
    guest "bash -e | tee /root/trial-$trial.log" >"$results/$trial.log" <<END
$as_postgres
prove
postgres pg_ctl start -l bare.log
postgres psql -c "SELECT pg_prewarm(oid) FROM pg_class WHERE relname LIKE 'pgbench%'"
postgres pgbench -n -S -M prepared -T $warmup
for run in \$(seq $runs); do
    cat /proc/stat /proc/diskstats
    postgres pgbench -n -S -M prepared -T $seconds
    cat /proc/stat /proc/diskstats
done
postgres pg_ctl stop
prove
END
done
