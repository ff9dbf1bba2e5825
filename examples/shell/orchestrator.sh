#!/bin/bash
# A tiny orchestrator. Each task in tasks/ is implemented and reviewed on a branch of its own, and
# merged once it is approved. Usage: orchestrator.sh BRANCH MAX_REVIEWS IMPLEMENTER REVIEWER
set -euo pipefail
target=$1 max_reviews=$2 implementer=$3 reviewer=$4
mkdir -p .state
exec 9>.state/lock && flock -n 9 || { echo "already running" >&2; exit 1; }
trap 'trap - TERM; kill 0' INT TERM

move() { echo "$2" >>".state/$1"; }
is_done() { [[ -f .state/$1 && $(tail -n 1 ".state/$1") == done ]]; }
ask() { (cd ".work/$id" && exec "$@" 9>&-) <&0 >.state/answer & wait $!; }

work_on() {
    local id=$1 review="" need
    for need in $(<"tasks/$id.needs"); do is_done "$need" || return; done
    [[ -d .work/$id ]] || git worktree add -q -b "task/$id" ".work/$id" "$target" || return
    for _ in $(seq "$max_reviews"); do
        move "$id" doing
        ask "$implementer" <<<"Implement: $(<"tasks/$id.md") $review" || return
        [[ $(git rev-list "$target..task/$id") ]] || return
        move "$id" for-review
        ask "$reviewer" <<<"Review $id. End with APPROVED or REJECTED." || return
        review=$(<.state/answer)
        if [[ ${review##*$'\n'} == APPROVED ]]; then
            git merge -q --no-edit "task/$id" && move "$id" done && return
            git merge --abort; return 1
        fi
    done
    return 1
}

order=$(for file in tasks/*.needs; do id=$(basename "$file" .needs); printf "%s $id\n" "$id" $(<"$file"); done | tsort) ||
    { echo "the tasks have a dependency cycle" >&2; exit 1; }
for id in $order; do [[ -f tasks/$id.md ]] || { echo "there is no task $id" >&2; exit 1; }; done
status=0
for id in $order; do
    is_done "$id" || work_on "$id" || { move "$id" failed; echo "$id failed" >&2; status=1; }
done
exit $status
