SELECT 1 AS found FROM stage_SHOP AS Source GROUP BY Source."ID" HAVING COUNT(*) > 1 LIMIT 1;

SELECT Repeats.this_row, Repeats.last_row, CAST(Source."ID" AS VARCHAR) FROM (SELECT Source."landfall_row" AS this_row, MAX(Source."landfall_row") OVER (PARTITION BY Source."ID") AS last_row FROM stage_SHOP AS Source) AS Repeats
JOIN stage_SHOP AS Source ON Source."landfall_row" = Repeats.this_row
JOIN stage_SHOP AS Later ON Later."landfall_row" = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (Source."ID" IS DISTINCT FROM Later."ID"
    OR COLLATE(Source."REGION", 'utf8') IS DISTINCT FROM COLLATE(Later."REGION", 'utf8')
    OR Source."Net price" IS DISTINCT FROM Later."Net price"
    OR Source."RATIO" IS DISTINCT FROM Later."RATIO"
    OR Source."ACTIVE" IS DISTINCT FROM Later."ACTIVE"
    OR Source."LOGO" IS DISTINCT FROM Later."LOGO"
    OR Source."OPENED" IS DISTINCT FROM Later."OPENED"
    OR Source."CLOSES" IS DISTINCT FROM Later."CLOSES"
    OR Source."WALL" IS DISTINCT FROM Later."WALL"
    OR Source."MOMENT" IS DISTINCT FROM Later."MOMENT"
    OR TO_CHAR(Source."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM') IS DISTINCT FROM TO_CHAR(Later."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')
    OR Source."EXTRA" IS DISTINCT FROM Later."EXTRA"
    OR Source."ADDRESS" IS DISTINCT FROM Later."ADDRESS"
    OR Source."TAGS" IS DISTINCT FROM Later."TAGS"
    OR CAST(Source."EMBEDDING" AS ARRAY) IS DISTINCT FROM CAST(Later."EMBEDDING" AS ARRAY)
    OR ST_ASEWKB(Source."PLACE") IS DISTINCT FROM ST_ASEWKB(Later."PLACE"))
ORDER BY Repeats.this_row LIMIT 1;

DELETE FROM stage_SHOP
WHERE "landfall_row" IN (SELECT this_row FROM (SELECT Source."landfall_row" AS this_row, MAX(Source."landfall_row") OVER (PARTITION BY Source."ID") AS last_row FROM stage_SHOP AS Source) AS Repeats WHERE this_row <> last_row);

SELECT 1 FROM stage_SHOP AS Source JOIN (SELECT Source."landfall_row" AS this_row, MAX(Source."landfall_row") OVER (PARTITION BY Source."ID") AS last_row FROM stage_SHOP AS Source) AS Members ON Members.this_row = Source."landfall_row"
WHERE Members.last_row IN (SELECT Repeats.last_row FROM (SELECT Source."landfall_row" AS this_row, MAX(Source."landfall_row") OVER (PARTITION BY Source."ID") AS last_row FROM stage_SHOP AS Source) AS Repeats
JOIN stage_SHOP AS Source ON Source."landfall_row" = Repeats.this_row
JOIN stage_SHOP AS Later ON Later."landfall_row" = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (Source."ID" IS DISTINCT FROM Later."ID"
    OR COLLATE(Source."REGION", 'utf8') IS DISTINCT FROM COLLATE(Later."REGION", 'utf8')
    OR Source."Net price" IS DISTINCT FROM Later."Net price"
    OR Source."RATIO" IS DISTINCT FROM Later."RATIO"
    OR Source."ACTIVE" IS DISTINCT FROM Later."ACTIVE"
    OR Source."LOGO" IS DISTINCT FROM Later."LOGO"
    OR Source."OPENED" IS DISTINCT FROM Later."OPENED"
    OR Source."CLOSES" IS DISTINCT FROM Later."CLOSES"
    OR Source."WALL" IS DISTINCT FROM Later."WALL"
    OR Source."MOMENT" IS DISTINCT FROM Later."MOMENT"
    OR TO_CHAR(Source."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM') IS DISTINCT FROM TO_CHAR(Later."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')
    OR Source."EXTRA" IS DISTINCT FROM Later."EXTRA"
    OR Source."ADDRESS" IS DISTINCT FROM Later."ADDRESS"
    OR Source."TAGS" IS DISTINCT FROM Later."TAGS"
    OR CAST(Source."EMBEDDING" AS ARRAY) IS DISTINCT FROM CAST(Later."EMBEDDING" AS ARRAY)
    OR ST_ASEWKB(Source."PLACE") IS DISTINCT FROM ST_ASEWKB(Later."PLACE")));

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT(*) FROM "PUBLIC"."SHOP" AS Target) AS table_rows,
  (SELECT COUNT(*) FROM "PUBLIC"."SHOP" AS Target WHERE 1 = 1
  AND (Target.region = 'US')) AS in_scope,
  (SELECT COUNT(*) FROM "PUBLIC"."SHOP" AS Target WHERE NOT EXISTS (SELECT 1 FROM stage_SHOP AS Source WHERE Target."ID" = Source."ID")
  AND (Target.region = 'US')) AS doomed
FROM (SELECT COUNT(*) AS pairs, COUNT(DISTINCT this_row) AS matched, COUNT(is_changed) AS changed, COUNT(is_changed) AS updatable, COUNT(is_renumbered) AS renumbered
FROM (
  SELECT Source."landfall_row" AS this_row,
    CASE WHEN (COLLATE(Target."REGION", 'utf8') IS DISTINCT FROM COLLATE(Source."REGION", 'utf8')
    OR Target."Net price" IS DISTINCT FROM Source."Net price"
    OR Target."RATIO" IS DISTINCT FROM Source."RATIO"
    OR Target."ACTIVE" IS DISTINCT FROM Source."ACTIVE"
    OR Target."LOGO" IS DISTINCT FROM Source."LOGO"
    OR Target."OPENED" IS DISTINCT FROM Source."OPENED"
    OR Target."CLOSES" IS DISTINCT FROM Source."CLOSES"
    OR Target."WALL" IS DISTINCT FROM Source."WALL"
    OR Target."MOMENT" IS DISTINCT FROM Source."MOMENT"
    OR TO_CHAR(Target."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM') IS DISTINCT FROM TO_CHAR(Source."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')
    OR Target."EXTRA" IS DISTINCT FROM Source."EXTRA"
    OR Target."ADDRESS" IS DISTINCT FROM Source."ADDRESS"
    OR Target."TAGS" IS DISTINCT FROM Source."TAGS"
    OR CAST(Target."EMBEDDING" AS ARRAY) IS DISTINCT FROM CAST(Source."EMBEDDING" AS ARRAY)
    OR ST_ASEWKB(Target."PLACE") IS DISTINCT FROM ST_ASEWKB(Source."PLACE")) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM stage_SHOP AS Source JOIN "PUBLIC"."SHOP" AS Target ON Target."ID" = Source."ID") AS Pairs) AS Matches;

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT(*) FROM (SELECT 1 AS found FROM "PUBLIC"."SHOP" AS Target LIMIT 50000) AS Capped) AS table_rows,
  -1 AS in_scope,
  -1 AS doomed
FROM (SELECT COUNT(*) AS pairs, COUNT(DISTINCT this_row) AS matched, COUNT(is_changed) AS changed, COUNT(is_changed) AS updatable, COUNT(is_renumbered) AS renumbered
FROM (
  SELECT Source."landfall_row" AS this_row,
    CASE WHEN (COLLATE(Target."REGION", 'utf8') IS DISTINCT FROM COLLATE(Source."REGION", 'utf8')
    OR Target."Net price" IS DISTINCT FROM Source."Net price"
    OR Target."RATIO" IS DISTINCT FROM Source."RATIO"
    OR Target."ACTIVE" IS DISTINCT FROM Source."ACTIVE"
    OR Target."LOGO" IS DISTINCT FROM Source."LOGO"
    OR Target."OPENED" IS DISTINCT FROM Source."OPENED"
    OR Target."CLOSES" IS DISTINCT FROM Source."CLOSES"
    OR Target."WALL" IS DISTINCT FROM Source."WALL"
    OR Target."MOMENT" IS DISTINCT FROM Source."MOMENT"
    OR TO_CHAR(Target."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM') IS DISTINCT FROM TO_CHAR(Source."SEEN", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')
    OR Target."EXTRA" IS DISTINCT FROM Source."EXTRA"
    OR Target."ADDRESS" IS DISTINCT FROM Source."ADDRESS"
    OR Target."TAGS" IS DISTINCT FROM Source."TAGS"
    OR CAST(Target."EMBEDDING" AS ARRAY) IS DISTINCT FROM CAST(Source."EMBEDDING" AS ARRAY)
    OR ST_ASEWKB(Target."PLACE") IS DISTINCT FROM ST_ASEWKB(Source."PLACE")) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM stage_SHOP AS Source JOIN "PUBLIC"."SHOP" AS Target ON Target."ID" = Source."ID") AS Pairs) AS Matches;

SELECT (SELECT COUNT(*) FROM (SELECT 1 AS found FROM stage_SHOP AS Source JOIN "PUBLIC"."SHOP" AS Target ON Target."ID" = Source."ID" GROUP BY Source."landfall_row" HAVING COUNT(*) > 1) AS Ambiguous);
