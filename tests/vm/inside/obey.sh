# shellcheck shell=bash
# In the guest, to be sourced with the test's port open as descriptor 3.
# A command is a line of base64. So is its answer, after the exit status.
echo ready >&3
while read -r command <&3; do
    status=0
    bash -euc "$(base64 -d <<<"$command")" </dev/null &>/run/answer 3<&- || status=$?
    echo "$status $(base64 -w 0 /run/answer)" >&3
done
