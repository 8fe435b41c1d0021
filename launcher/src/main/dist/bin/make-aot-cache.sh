# shellcheck shell=sh
# Has the JDK in $1 make the AOT cache $3 for the distribution in $2. bin/sluice runs this in the
# background. What went wrong stays in $3.log, which also keeps a failure from being repeated.
set -eu
jdk_home=$1 sluice_home=$2 cache=$3
folder=${cache%/*}
# shellcheck source-path=SCRIPTDIR/..
. "$sluice_home/bin/lock.sh"

umask 077
mkdir -p "$folder"
cd "$folder"
try_lock "$folder/lock"
sleep 2 # Lets the command that asked for the cache go first.
[ ! -e "$cache" ] && [ ! -e "$cache.log" ] || exit 0

rm -rf work
mkdir work
# The training run gets none of the user's options, variables or folders. Its few calls would
# mislead the compiler about a busy server, so the cache keeps no method profiles.
if env -i LC_ALL=C.UTF-8 HOME="$folder/work" "$jdk_home/bin/java" -XX:AOTCacheOutput=work/cache \
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
  -Dsluice.home="$sluice_home" --module-path "$sluice_home/lib" --add-modules ALL-DEFAULT \
  --add-opens java.base/java.io=dev.sluice.launcher \
  --module dev.sluice.launcher/dev.sluice.launcher.TrainingRun "$folder/work" >work/log 2>&1 &&
  [ -s work/cache ]; then
  mv work/cache "$cache"
else
  mv work/log "$cache.log"
fi
rm -rf work

# Keeps the newest three, for a user who has several copies of Sluice.
# shellcheck disable=SC2012 # The names are checksums.
ls -t ./*.aot* | sed 1,3d | xargs rm -f
