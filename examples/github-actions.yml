# Four machines each run a shard, and one more joins their records into a verdict and a page.
# Save it as .github/workflows/rehearsal.yml, and set the repository variable REHEARSAL_REPOSITORY
# to the git URL that you install Rehearsal from.
name: Rehearsal
on: [push, pull_request]

permissions:
  contents: read

env:
  REHEARSAL_REPOSITORY: ${{ vars.REHEARSAL_REPOSITORY }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --git "$REHEARSAL_REPOSITORY" rehearsal
      # To balance the shards, commit a record and add: --durations durations.json
      - run: rehearsal run features built-in --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$REHEARSAL_REPOSITORY" rehearsal
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - run: rehearsal report shard-*.json --html report/index.html --junit report/junit.xml --json report/record.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
