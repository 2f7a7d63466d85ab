-- A conversation's state holds typed calls, and what a follow-up needs of the last results.
CREATE TEMP TABLE results AS
SELECT turns.owner, turns.conversation, calls.key AS position, calls.value ->> 'name' AS tool, calls.value -> 'result' AS result
FROM turns, json_each(turns.turn, '$.answer.tool_calls') AS calls
WHERE calls.value ->> 'ok' AND turns.id IN (
    SELECT max(id) FROM turns WHERE json_array_length(turn, '$.answer.tool_calls') > 0 GROUP BY owner, conversation
);

UPDATE conversations SET state = replace(state, '"goal":"tables"', '"goal":{"tables":{}}');

UPDATE conversations SET state = json_patch(state, json_object('thread', json(found.thread)))
FROM (
    SELECT owner, conversation, json_object(
        'reminder', max(result ->> 'id') FILTER (WHERE tool = 'add_reminder'),
        'result', max(result ->> 'result') FILTER (WHERE tool = 'calculate'),
        'has_listed', json(iif(max(tool = 'list_reminders'), 'true', 'false')),
        'next_offset', max(result ->> 'next_offset'),
        'reading', json(max(json_array(result ->> 'path', result ->> 'next_line')) FILTER (WHERE tool = 'file_read'))
    ) AS thread
    FROM results GROUP BY owner, conversation
) AS found
WHERE conversations.owner = found.owner AND conversations.id = found.conversation;

DROP TABLE results;
