// The game's own rules, plus a report to Python of how the match ended. Player 0 is ours, 1 the opponent.
include("multiplay/script/rules/init.js");
namespace("referee_");

const REFEREE_PATIENCE = 90 * 1000;
const refereeEndGame = gameOverMessage;

function refereeSays(message)
{
	debug("@bt " + JSON.stringify(message));
}

gameOverMessage = function (won)
{
	refereeSays({type: "Verdict", won: Boolean(won), time: gameTime / 1000});
	refereeEndGame(won);
};

function referee_eventStartLevel()
{
	// A match is one against one, so the other seats of a larger map are cleared.
	hackNetOff();
	for (let player = 2; player < maxPlayers; ++player)
	{
		enumDroid(player).concat(enumStruct(player)).forEach((thing) => removeObject(thing, false));
	}
	hackNetOn();
	setTimer("refereeWatchOpponent", 1000);
}

// An AI whose script does not run stands still, and the game lets it lose as if it had played.
function refereeWatchOpponent()
{
	if (enumStruct(1).concat(enumDroid(1)).some((thing) => thing.born > 1000))
	{
		removeTimer("refereeWatchOpponent");
	}
	else if (gameTime > REFEREE_PATIENCE)
	{
		refereeSays({type: "Fault", cause: "the opponent stood idle, making nothing in its first 90 seconds"});
	}
}
