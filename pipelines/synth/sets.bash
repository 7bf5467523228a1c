# shellcheck shell=bash
# A set is a folder of shards with a manifest.json. Until it is finished, the manifest holds only its plan.

PIPELINE=synth
# shellcheck source=../shards/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../shards/common.bash"
export LC_ALL=C
need_programs selfplay gamecat jq flock
need_number SHARDS 1
[[ $BUDGET =~ ^[0-9]+(\.[0-9]+)?[smhd]?$ ]] || fail "BUDGET must be a time such as 90m or 6h, not '$BUDGET'"

# plan SEED OPTION...: all that is needed to make a set. The seed is text, as jq would round it.
plan() {
  local arguments=(--engine "$ENGINE" --games "$GAMES" --seed "$@") settings program checksum=
  settings=$(selfplay "${arguments[@]}" --show-settings --quiet) || return
  [[ -f $ENGINE ]] && program=$ENGINE || program=$(type -P "${ENGINE%% *}") || true
  [[ -z $program ]] || checksum=$(sha256sum < "$program")
  printf '%s\n' "${arguments[@]}" | jq -nR --arg seed "$1" --arg engine "$ENGINE" --arg sha256 "${checksum%% *}" \
    --arg settings "$settings" --arg directory "$PWD" --argjson shards "$SHARDS" '
    {kind: "plypipe set", version: 1, $seed, $shards,
     engine: {command: $engine, sha256: (if $sha256 == "" then null else $sha256 end)},
     $directory, arguments: [inputs], settings: ($settings | split("\n"))}'
}

# need_manifest SET
need_manifest() {
  jq -e '.kind == "plypipe set" and .version == 1 and has("files")' "$1/manifest.json" > /dev/null 2>&1 ||
    fail "$1 has no manifest.json of a finished set, version 1"
}

# job MANIFEST
job() {
  job_start "$(jq -r .directory "$1")"
  jq -r '@sh "arguments=(\(.arguments)) shards=\(.shards) settings=\(.settings | join("\n"))"' "$1"
  declare -p JOBS CHECK_WORKERS
  cat << 'END'
if [[ $CHECK_WORKERS != no ]] &&
  grep -vxFf <(selfplay "${arguments[@]}" --show-settings --quiet) <<< "$settings" >&2; then
  echo "$HOSTNAME has another engine, book or plypipe than the manifest; CHECK_WORKERS=no allows it" >&2
  exit 1
fi
JOBS=${JOBS:-${SLURM_CPUS_PER_TASK-}}
exec selfplay "${arguments[@]}" ${JOBS:+--jobs "$JOBS"} --shard "$1/$shards" --resume -o "$2"
END
}

# make_shards SET SCRATCH: returns 124 if the budget ran out.
make_shards() {
  mkdir -p "$2" && job "$1/manifest.json" > "$2/job" &&
    interruptibly timeout --foreground "$BUDGET" "$RUN_SHARDS" "$2" "$1" "$(jq .shards "$1/manifest.json")" jsonl.zst
}

# checksums SET: as sha256sum writes them.
checksums() {
  (cd "$1" && sha256sum shard-*)
}

recorded_checksums() {
  jq -r '.files[] | "\(.sha256)  \(.name)"' "$1/manifest.json"
}

# census SET: reads every game, checks every move, and prints the counts as JSON.
census() {
  local distinct
  distinct=$(gamecat --strict "$1"/shard-* | jq -r '"\(.fen) \(.moves)"' | sort -u | wc -l) || return
  gamecat "$1"/shard-* | jq -nS --argjson distinct "$distinct" '
    reduce inputs as $game ({games: 0, plies: 0, results: {}, endings: {}, players: {}};
      .games += 1 | .plies += ($game.moves // "" | split(" ") | length) | .results[$game.result] += 1 |
      .endings[$game.tags.Ending] += 1 | .players[$game.white] += 1 | .players[$game.black] += 1) |
    .duplicates = .games - $distinct'
}
