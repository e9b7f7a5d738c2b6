on: [push, pull_request]
env:
  # Write the address of rpg64's Git repository here. A variable of the repository would not do, since
  # GitHub keeps those from a pull request that comes from a fork.
  RPG64_GIT: ""
jobs:
  game:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --locked --git "${RPG64_GIT:?write the address at the top of this workflow}" rpg64
      - run: rpg64 build . --deny-warnings -o results/game.prg
      - run: rpg64 test --junit results/junit.xml --screenshots results
      - if: always()
        uses: actions/upload-artifact@v4
        with: { name: results, path: results }
