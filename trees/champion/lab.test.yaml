inputs: {making: none, open_topics: [R-Wpn-Flamer01Mk1]}

scenarios:
  - name: Keeps to its list, and waits when the game has nothing from it
    ticks:
      - expect:
          commands:
            - research: {topics: RESEARCH_ORDER}
      - results: {research: failed}
        expect: {ran: Idle, commands: []}
