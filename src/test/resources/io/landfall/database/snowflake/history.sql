CREATE TABLE "shop"."memory" (
  "ID" NUMBER(38,0) NOT NULL,
  "landfall_start" TIMESTAMP_LTZ NOT NULL,
  "LANDFALL_KIND" VARCHAR NOT NULL,
  "landfall_sequence_1" TIMESTAMP_LTZ NULL,
  "landfall_modified" NUMBER(38,0) NULL,
  "landfall_position" NUMBER(38,0) NULL,
  "BODY" VARCHAR NULL,
  "CHANGED" TIMESTAMP_LTZ NULL,
  PRIMARY KEY ("ID", "landfall_start", "LANDFALL_KIND")
);

CREATE TABLE "shop"."kinds" (
  "LANDFALL_KIND" VARCHAR NOT NULL,
  "LANDFALL_COLUMNS" VARCHAR NULL,
  PRIMARY KEY ("LANDFALL_KIND")
);

-- step_2
SELECT * FROM (SELECT "ID", "landfall_start", "landfall_kind", "landfall_sequence_1", "landfall_modified", "landfall_position", "BODY", "CHANGED" FROM (
  SELECT Staged.*, ROW_NUMBER() OVER (PARTITION BY Staged."ID", Staged."landfall_start", Staged."landfall_kind" ORDER BY Staged."landfall_sequence_1" DESC, Staged."landfall_modified" DESC, Staged.landfall_number DESC, Staged."landfall_position" DESC) AS landfall_rank
  FROM (SELECT Source."landfall_row" AS landfall_number, Source."ID" AS "ID", CAST(Source."CHANGED" AS TIMESTAMP_LTZ) AS "landfall_start", CASE WHEN 1 = 0 THEN 'D' ELSE 'U515194b05152' END AS "landfall_kind", Source."CHANGED" AS "landfall_sequence_1", Source."landfall_modified" AS "landfall_modified", Source."landfall_row" AS "landfall_position", Source."BODY" AS "BODY", Source."CHANGED" AS "CHANGED" FROM stage AS Source) AS Staged) AS Ranked
WHERE landfall_rank = 1) AS Source
WHERE NOT EXISTS (SELECT 1 FROM "shop"."memory" AS Target WHERE Target."ID" = Source."ID" AND Target."landfall_start" = Source."landfall_start" AND Target."landfall_kind" = Source."landfall_kind" AND (Target."landfall_sequence_1" > Source."landfall_sequence_1" OR (Target."landfall_sequence_1" = Source."landfall_sequence_1" AND Target."landfall_modified" > Source."landfall_modified")));

-- step_3
SELECT MIN(Source."landfall_row") OVER (PARTITION BY Source."ID") AS landfall_key, CASE WHEN (SELECT COUNT(*) FROM "shop"."customer" AS Target WHERE Target."ID" = Source."ID" AND NOT 1 = 0 AND Target."TILL" > CAST(Source."CHANGED" AS TIMESTAMP_LTZ) AND Target."TILL" <= CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ)) > 0 AND NOT ((SELECT COUNT(*) FROM "shop"."customer" AS Target WHERE Target."ID" = Source."ID" AND Target."SINCE" <= CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ) AND ((Target."TILL" IS NULL) OR Target."TILL" > CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ)) AND NOT 1 = 0) > 0) THEN CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ) ELSE CAST(Source."CHANGED" AS TIMESTAMP_LTZ) END AS landfall_time, 1 AS landfall_origin, CASE WHEN 1 = 0 THEN 2 ELSE 0 END AS landfall_state,
  CASE WHEN 1 = 0 THEN 'D' ELSE 'U515194b05152' END AS landfall_says, Source."landfall_row" AS landfall_number, Source."CHANGED" AS "landfall_sequence_1", Source."landfall_modified" AS "landfall_modified", Source."landfall_row" AS "landfall_position", Source."ID" AS "ID", Source."NAME" AS "NAME", Source."BODY" AS "BODY", Source."CHANGED" AS "CHANGED", CAST(NULL AS BOOLEAN) AS "GONE"
FROM stage AS Source
WHERE NOT 1 = 0
UNION ALL
SELECT -ROW_NUMBER() OVER (ORDER BY Target."ID") AS landfall_key, CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ) AS landfall_time, 2 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, CAST(NULL AS TIMESTAMP_LTZ) AS "landfall_sequence_1", CAST(NULL AS NUMBER(38,0)) AS "landfall_modified", CAST(NULL AS NUMBER(38,0)) AS "landfall_position", Target."ID" AS "ID", CAST(NULL AS VARCHAR) AS "NAME", CAST(NULL AS VARCHAR) AS "BODY", CAST(NULL AS TIMESTAMP_LTZ) AS "CHANGED", CAST(NULL AS BOOLEAN) AS "GONE"
FROM "shop"."customer" AS Target
WHERE Target."SINCE" <= CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ) AND ((Target."TILL" IS NULL) OR Target."TILL" > CAST('2020-01-01 00:00:00+00' AS TIMESTAMP_LTZ)) AND NOT 1 = 0 AND NOT EXISTS (SELECT 1 FROM stage AS Source WHERE Target."ID" = Source."ID");

-- step_4
SELECT landfall_key, landfall_time AS landfall_earliest, "ID" FROM (
  SELECT Arrival.*, ROW_NUMBER() OVER (PARTITION BY landfall_key ORDER BY landfall_time) AS landfall_rank
  FROM step_3 AS Arrival) AS Ranked
WHERE landfall_rank = 1;

-- step_5
SELECT Touched.landfall_key, Touched.landfall_earliest, Target."SINCE" AS landfall_from,
  CASE WHEN NOT (Target."TILL" IS NULL) THEN Target."TILL" END AS landfall_to,
  CASE WHEN 1 = 0 THEN 1 ELSE 0 END AS landfall_state, Target."ID" AS "ID", Target."NAME" AS "NAME", Target."BODY" AS "BODY", Target."CHANGED" AS "CHANGED", Target."GONE" AS "GONE"
FROM step_4 AS Touched JOIN "shop"."customer" AS Target ON Target."ID" = Touched."ID"
WHERE (Target."TILL" IS NULL) OR (Target."TILL" >= Touched.landfall_earliest AND (Target."SINCE" IS NULL OR Target."TILL" > Target."SINCE"));

-- step_6
SELECT Points.*, ROW_NUMBER() OVER (ORDER BY landfall_key, landfall_time, landfall_origin, Points."landfall_sequence_1", Points."landfall_modified", Points.landfall_number, Points."landfall_position") AS landfall_place,
  CASE WHEN LEAD(landfall_time) OVER (PARTITION BY landfall_key ORDER BY landfall_key, landfall_time, landfall_origin, Points."landfall_sequence_1", Points."landfall_modified", Points.landfall_number, Points."landfall_position") = landfall_time THEN 0 ELSE 1 END AS landfall_is_final
FROM (SELECT * FROM step_3
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Existing.landfall_to AS landfall_time, 0 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, CAST(NULL AS TIMESTAMP_LTZ) AS "landfall_sequence_1", CAST(NULL AS NUMBER(38,0)) AS "landfall_modified", CAST(NULL AS NUMBER(38,0)) AS "landfall_position", CAST(NULL AS NUMBER(38,0)) AS "ID", CAST(NULL AS VARCHAR) AS "NAME", CAST(NULL AS VARCHAR) AS "BODY", CAST(NULL AS TIMESTAMP_LTZ) AS "CHANGED", CAST(NULL AS BOOLEAN) AS "GONE"
FROM step_5 AS Existing
WHERE Existing.landfall_to IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM step_5 AS Later WHERE Later.landfall_key = Existing.landfall_key AND Later.landfall_from = Existing.landfall_to)
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Existing.landfall_from AS landfall_time, 0 AS landfall_origin, Existing.landfall_state AS landfall_state,
  'U' AS landfall_says, 0 AS landfall_number, CAST(NULL AS TIMESTAMP_LTZ) AS "landfall_sequence_1", CAST(NULL AS NUMBER(38,0)) AS "landfall_modified", CAST(NULL AS NUMBER(38,0)) AS "landfall_position", Existing."ID" AS "ID", Existing."NAME" AS "NAME", Existing."BODY" AS "BODY", Existing."CHANGED" AS "CHANGED", Existing."GONE" AS "GONE"
FROM step_5 AS Existing
WHERE NOT EXISTS (SELECT 1 FROM "shop"."memory" AS Other WHERE Other."ID" = Existing."ID" AND Other."landfall_start" = Existing.landfall_from AND Other."landfall_start" >= Existing.landfall_earliest)
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Kept."landfall_start" AS landfall_time, 1 AS landfall_origin, Existing.landfall_state AS landfall_state,
  Kept."landfall_kind" AS landfall_says, 0 AS landfall_number, Kept."landfall_sequence_1" AS "landfall_sequence_1", Kept."landfall_modified" AS "landfall_modified", Kept."landfall_position" AS "landfall_position", Existing."ID" AS "ID", Existing."NAME" AS "NAME", CASE WHEN Kept."landfall_start" = MAX(Kept."landfall_start") OVER (PARTITION BY Existing.landfall_key, Existing.landfall_from) OR NOT (Kept."landfall_kind" NOT IN ('D')) THEN Existing."BODY" ELSE CAST(Kept."BODY" AS VARCHAR) END AS "BODY", CASE WHEN Kept."landfall_start" = MAX(Kept."landfall_start") OVER (PARTITION BY Existing.landfall_key, Existing.landfall_from) OR NOT (Kept."landfall_kind" NOT IN ('D')) THEN Existing."CHANGED" ELSE CAST(Kept."CHANGED" AS TIMESTAMP_LTZ) END AS "CHANGED", Existing."GONE" AS "GONE"
FROM step_5 AS Existing JOIN "shop"."memory" AS Kept ON Kept."ID" = Existing."ID"
WHERE Kept."landfall_kind" <> 'D' AND Kept."landfall_start" >= Existing.landfall_from AND (Existing.landfall_to IS NULL OR Kept."landfall_start" < Existing.landfall_to)
  AND EXISTS (SELECT 1 FROM "shop"."memory" AS Other WHERE Other."ID" = Existing."ID" AND Other."landfall_start" >= Existing.landfall_earliest)
UNION ALL
SELECT Touched.landfall_key AS landfall_key, Kept."landfall_start" AS landfall_time, 1 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, Kept."landfall_sequence_1" AS "landfall_sequence_1", Kept."landfall_modified" AS "landfall_modified", Kept."landfall_position" AS "landfall_position", CAST(NULL AS NUMBER(38,0)) AS "ID", CAST(NULL AS VARCHAR) AS "NAME", CAST(NULL AS VARCHAR) AS "BODY", CAST(NULL AS TIMESTAMP_LTZ) AS "CHANGED", CAST(NULL AS BOOLEAN) AS "GONE"
FROM step_4 AS Touched JOIN "shop"."memory" AS Kept ON Kept."ID" = Touched."ID"
WHERE Kept."landfall_kind" = 'D' AND Kept."landfall_start" >= Touched.landfall_earliest AND 1 = 1) AS Points;

-- step_7
SELECT ROW_NUMBER() OVER (ORDER BY Points.landfall_place) AS landfall_place, Points.landfall_key, Points.landfall_time,
  Points.landfall_origin, Points.landfall_number, Points.landfall_state AS landfall_state, CASE WHEN Points.landfall_number > 0 AND Points.landfall_state <> 2 AND 1 = 0 THEN 1 ELSE 0 END AS landfall_lacks, Points."ID" AS "ID", Points."NAME" AS "NAME", Points."BODY" AS "BODY", Points."CHANGED" AS "CHANGED", CASE WHEN landfall_sender_0.landfall_state <> 2 THEN landfall_sender_0."GONE" ELSE CAST(NULL AS BOOLEAN) END AS "GONE"
FROM (
  SELECT Ordered.*,
    MAX(CASE WHEN landfall_says <> 'D' AND landfall_number = 0 OR (landfall_state = 2 AND landfall_is_final = 1) THEN landfall_place END) OVER (PARTITION BY landfall_key ORDER BY landfall_place ROWS UNBOUNDED PRECEDING) AS landfall_sender_0
  FROM step_6 AS Ordered) AS Points
LEFT JOIN step_6 AS landfall_sender_0 ON landfall_sender_0.landfall_place = Points.landfall_sender_0
WHERE Points.landfall_is_final = 1;

-- step_8
SELECT This.landfall_key, This.landfall_place, This.landfall_time, This.landfall_state, This.landfall_number,
  LEAD(This.landfall_time) OVER (PARTITION BY This.landfall_key ORDER BY This.landfall_place) AS landfall_end,
  COALESCE(LEAD(This.landfall_place) OVER (ORDER BY This.landfall_place) - 1, Total.landfall_places) AS landfall_last,
  CASE WHEN Earlier.landfall_state = 0 AND This.landfall_state <> 0
    AND (This.landfall_number > 0 OR This.landfall_origin = 2) THEN 1 ELSE 0 END AS landfall_deletes
FROM step_7 AS This
LEFT JOIN step_7 AS Earlier ON Earlier.landfall_place = This.landfall_place - 1 AND Earlier.landfall_key = This.landfall_key
CROSS JOIN (SELECT MAX(landfall_place) AS landfall_places FROM step_7) AS Total
WHERE Earlier.landfall_place IS NULL OR This.landfall_state <> Earlier.landfall_state
  OR (This.landfall_origin = 0 AND Earlier.landfall_number = 0 AND Earlier.landfall_origin <> 2)
  OR (This.landfall_state <> 2 AND (This."NAME" IS DISTINCT FROM Earlier."NAME"));

SELECT (SELECT COUNT(*) FROM step_8 WHERE landfall_deletes = 1);

-- step_10
SELECT Latest."ID" AS "ID", Latest."NAME" AS "NAME", Latest."BODY" AS "BODY", Latest."CHANGED" AS "CHANGED", Latest."GONE" AS "GONE", Bound.landfall_time AS "SINCE", COALESCE(Bound.landfall_end, CAST(NULL AS TIMESTAMP_LTZ)) AS "TILL", CASE WHEN Latest.landfall_number > 0 THEN Latest.landfall_number ELSE -Bound.landfall_place END AS "landfall_row"
FROM step_8 AS Bound JOIN step_7 AS Latest ON Latest.landfall_place = Bound.landfall_last
WHERE Bound.landfall_state <> 2;

-- step_11
SELECT "ID", Existing.landfall_from AS "SINCE" FROM step_5 AS Existing
WHERE NOT EXISTS (
  SELECT 1 FROM step_8 AS Bound
  WHERE Bound.landfall_key = Existing.landfall_key AND Bound.landfall_time = Existing.landfall_from AND Bound.landfall_state <> 2);

DELETE FROM "shop"."customer" AS Target
WHERE EXISTS (SELECT 1 FROM step_11 AS Listed WHERE Target."ID" = Listed."ID" AND Target."SINCE" = Listed."SINCE");

UPDATE "shop"."customer" AS Target
SET "NAME" = Source."NAME",
    "BODY" = Source."BODY",
    "CHANGED" = Source."CHANGED",
    "GONE" = Source."GONE",
    "TILL" = Source."TILL"
FROM step_10 AS Source
WHERE Target."ID" = Source."ID" AND Target."SINCE" = Source."SINCE"
  AND (Target."NAME" IS DISTINCT FROM Source."NAME"
    OR Target."BODY" IS DISTINCT FROM Source."BODY"
    OR Target."CHANGED" IS DISTINCT FROM Source."CHANGED"
    OR Target."GONE" IS DISTINCT FROM Source."GONE"
    OR Target."TILL" IS DISTINCT FROM Source."TILL");

INSERT INTO "shop"."customer" ("ID", "NAME", "BODY", "CHANGED", "GONE", "SINCE", "TILL")
SELECT Source."ID", Source."NAME", Source."BODY", Source."CHANGED", Source."GONE", Source."SINCE", Source."TILL"
FROM step_10 AS Source
WHERE NOT EXISTS (SELECT 1 FROM "shop"."customer" AS Target WHERE Target."ID" = Source."ID" AND Target."SINCE" = Source."SINCE");

INSERT INTO "shop"."kinds" ("LANDFALL_KIND", "LANDFALL_COLUMNS")
SELECT 'U515194b05152', '+0000091b+001f31a2+0024728b+56d6ee94';

DELETE FROM "shop"."memory" AS Target
WHERE EXISTS (SELECT 1 FROM step_2 AS Source WHERE Target."ID" = Source."ID" AND Target."landfall_start" = Source."landfall_start" AND Target."landfall_kind" = Source."landfall_kind");

INSERT INTO "shop"."memory" ("ID", "landfall_start", "landfall_kind", "landfall_sequence_1", "landfall_modified", "landfall_position", "BODY", "CHANGED")
SELECT "ID", "landfall_start", "landfall_kind", "landfall_sequence_1", "landfall_modified", "landfall_position", "BODY", "CHANGED" FROM step_2;
