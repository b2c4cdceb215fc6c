import pytest

import bt

SITES = """
    types:
      Site: {id: int, size: number}
    inputs:
      sites: list[Site]
    root:
"""


def sites(*sizes):
    return {"sites": [{"id": id, "size": size} for id, size in enumerate(sizes) if size is not None]}


def test_for_each_skips_failures_and_succeeds_when_empty(play):
    text = SITES + "      {for_each: s in sites, then: {if: s.size > 1, command: go, with: {to: s.id}}}"
    assert play(text, sites(2, 0, 3), sites()) == ["SUCCESS +go:0 +go:2", "SUCCESS"]


def test_for_each_fixes_its_items_on_entry(play):
    text = SITES + "      {for_each: s in sites, then: {command: go, with: {size: s.size}, until: true}}"
    assert play(text, sites(5, 6), sites(), sites()) == ["RUNNING +go:5", "RUNNING +go:6", "SUCCESS"]


def test_for_each_goes_through_an_enum_until_told(play):
    text = "enums: {Kind: [a, b, c]}\nroot: {for_each: k in Kind, until: k == b, then: {command: go, with: {k: k}}}"
    assert play(text, ticks=1) == ["SUCCESS +go:a +go:b"]


def test_for_each_can_filter_and_order(play):
    text = SITES + "      {for_each: s in sites, where: s.size, best: s.size, then: {command: go, with: {to: s.id}}}"
    assert play(text, sites(1, 0, 3, 1)) == ["SUCCESS +go:2 +go:0 +go:3"]


def test_pick_takes_the_first_of_the_best_and_fails_on_none(play):
    text = SITES + "      {pick: s in sites, where: s.size < 9, best: s.size, then: {command: go, with: {to: s.id}}}"
    assert play(text, sites(1, 4, 4, 9), sites(9), sites()) == ["SUCCESS +go:1", "FAILURE", "FAILURE"]


def test_pick_breaks_ties_by_later_scores(play):
    text = SITES + "      {pick: s in sites, best: [s.size, s.id], then: {command: go, with: {to: s.id}}}"
    assert play(text, sites(4, 4, 1)) == ["SUCCESS +go:1"]


def test_pick_follows_its_item_by_id_and_fails_when_it_goes(play):
    text = SITES + "      {pick: s in sites, best: s.size, then: {command: go, with: {to: s.id}, until: s.size == 0}}"
    assert play(text, sites(1, 5), sites(9, 4), sites(9, 0)) == ["RUNNING +go:1", "RUNNING", "SUCCESS"]
    assert play(text, sites(1, 5), sites(1, None)) == ["RUNNING +go:1", "FAILURE -go:1"]


KEEPING = {
    "another key": ("{set: {kept: 'kept + [seen]'}}", "blackboard"),
    "a let": ("{let: {was: seen}, sequence: [{set: {'seen[9]': n}}, {set: {kept: 'kept + [was]'}}]}", "blackboard"),
    "the team": ("{set: {shared: 'shared + [seen]'}}", "team"),
    "an action": ("{do: keep}", "action"),
    "a command": ("{command: tell, with: {seen: seen}}", "plan"),
}


@pytest.mark.parametrize(("node", "where"), KEEPING.values(), ids=KEEPING)
def test_a_table_that_a_loop_writes_does_not_change_where_it_has_been_kept(load, node, where):
    given = []
    text = f"""
        blackboard: {{seen: {{}}, kept: []}}
        team: {{shared: []}}
        root:
          for_each: n in range(3)
          then:
            sequence: [{{set: {{"seen[n]": 0, "seen[n + 0]": n}}}}, {node}]
    """
    agent = load(text, actions={"keep": lambda context: given.append(context.blackboard["seen"])}).agent()
    before, plan = agent.blackboard["seen"], agent.tick()
    found = {
        "blackboard": agent.blackboard["kept"],
        "team": agent.team.blackboard["shared"],
        "action": given,
        "plan": [command.args["seen"] for command in plan.commands],
    }[where]
    assert [{key: value for key, value in table.items() if key != 9} for table in found] == [
        {0: 0},
        {0: 0, 1: 1},
        {0: 0, 1: 1, 2: 2},
    ]
    assert before == agent.history.tick().memory_before["seen"] == {}


def test_an_error_takes_back_all_the_entries_that_a_loop_wrote(load):
    agent = load("""
        blackboard: {seen: {}}
        root: {for_each: n in range(3), then: {set: {"seen[n]": 6 / (3 - n - now)}}}
    """).agent()
    agent.tick()
    with pytest.raises(bt.TickError, match="division by zero"):
        agent.tick()
    assert agent.blackboard["seen"] == agent.report(0).memory["seen"] == {0: 2, 1: 3, 2: 6}
