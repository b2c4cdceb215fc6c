constants:
  RESEARCH_ORDER: [guns, walls]
inputs:
  making: none
  open_topics: [tracks]

scenarios:
  - name: Asks for its own list first, then for anything open
    ticks:
      - expect:
          commands:
            - research: {topics: [guns, walls, tracks]}
      - inputs: {making: guns}
        expect: {commands: [], says: Researching guns}
      - results: {research: done}
        expect: {status: success}

  - name: Rests when nothing is left
    inputs: {open_topics: []}
    expect: {ran: Idle, commands: []}
