"""A bot that follows a script: actor.py '{"TICK": [[METHOD, ARGUMENT...], ...]}'."""

import json
import sys

import hamlet

SCRIPT = json.loads(sys.argv.pop())


class Actor(hamlet.Bot):
    def think(self, turn):
        for method, *arguments in SCRIPT.get(str(turn.tick), []):
            owner = turn.report if hasattr(turn.report, method) else turn
            options = arguments.pop() if isinstance(arguments[-1], dict) else {}
            getattr(owner, method)(*arguments, **options)


hamlet.bot_main(Actor())
