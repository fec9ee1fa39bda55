CREATE TABLE [shop].[memory] (
  [id] bigint NOT NULL,
  [landfall_start] datetime2(6) NOT NULL,
  [landfall_kind] varchar(900) NOT NULL,
  [landfall_sequence_1] datetime2(6) NULL,
  [landfall_modified] bigint NULL,
  [landfall_position] bigint NULL,
  [body] varchar(8000) NULL,
  [changed] datetime2(6) NULL
);

ALTER TABLE [shop].[memory] ADD CONSTRAINT [PK_memory] PRIMARY KEY NONCLUSTERED ([id], [landfall_start], [landfall_kind]) NOT ENFORCED;

CREATE TABLE [shop].[kinds] (
  [landfall_kind] varchar(900) NOT NULL,
  [landfall_columns] varchar(max) NULL
);

ALTER TABLE [shop].[kinds] ADD CONSTRAINT [PK_kinds] PRIMARY KEY NONCLUSTERED ([landfall_kind]) NOT ENFORCED;

-- #step_4
SELECT * FROM (SELECT [id], [landfall_start], [landfall_kind], [landfall_sequence_1], [landfall_modified], [landfall_position], [body], [changed] FROM (
  SELECT Staged.*, ROW_NUMBER() OVER (PARTITION BY Staged.[id], Staged.[landfall_start], Staged.[landfall_kind] ORDER BY Staged.[landfall_sequence_1] DESC, Staged.[landfall_modified] DESC, Staged.landfall_number DESC, Staged.[landfall_position] DESC) AS landfall_rank
  FROM (SELECT Source.[landfall_row] AS landfall_number, Source.[id] AS [id], CAST(CAST(Source.[changed] AS datetime2(6)) AS datetime2(6)) AS [landfall_start], CASE WHEN 1 = 0 THEN 'D' ELSE 'U1cc3869b458b' END AS [landfall_kind], CAST(Source.[changed] AS datetime2(6)) AS [landfall_sequence_1], Source.[landfall_modified] AS [landfall_modified], Source.[landfall_row] AS [landfall_position], Source.[body] AS [body], CAST(Source.[changed] AS datetime2(6)) AS [changed] FROM #stage AS Source) AS Staged) AS Ranked
WHERE landfall_rank = 1) AS Source
WHERE NOT EXISTS (SELECT 1 FROM [shop].[memory] AS Target WHERE Target.[id] = Source.[id] AND Target.[landfall_start] = Source.[landfall_start] AND Target.[landfall_kind] = Source.[landfall_kind] AND (Target.[landfall_sequence_1] > Source.[landfall_sequence_1] OR (Target.[landfall_sequence_1] = Source.[landfall_sequence_1] AND Target.[landfall_modified] > Source.[landfall_modified])));

-- #step_5
SELECT MIN(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS landfall_key, CASE WHEN (SELECT COUNT_BIG(*) FROM [shop].[customer] AS Target WHERE Target.[id] = Source.[id] AND NOT 1 = 0 AND Target.[till] > CAST(CAST(Source.[changed] AS datetime2(6)) AS datetime2(6)) AND Target.[till] <= CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6))) > 0 AND NOT ((SELECT COUNT_BIG(*) FROM [shop].[customer] AS Target WHERE Target.[id] = Source.[id] AND Target.[since] <= CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6)) AND ((Target.[till] IS NULL) OR Target.[till] > CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6))) AND NOT 1 = 0) > 0) THEN CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6)) ELSE CAST(CAST(Source.[changed] AS datetime2(6)) AS datetime2(6)) END AS landfall_time, 1 AS landfall_origin, CASE WHEN 1 = 0 THEN 2 ELSE 0 END AS landfall_state,
  CASE WHEN 1 = 0 THEN 'D' ELSE 'U1cc3869b458b' END AS landfall_says, Source.[landfall_row] AS landfall_number, CAST(Source.[changed] AS datetime2(6)) AS [landfall_sequence_1], Source.[landfall_modified] AS [landfall_modified], Source.[landfall_row] AS [landfall_position], Source.[id] AS [id], Source.[name] AS [name], Source.[body] AS [body], CAST(Source.[changed] AS datetime2(6)) AS [changed], CAST(NULL AS bit) AS [gone]
FROM #stage AS Source
WHERE NOT 1 = 0
UNION ALL
SELECT -ROW_NUMBER() OVER (ORDER BY Target.[id]) AS landfall_key, CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6)) AS landfall_time, 2 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, CAST(NULL AS datetime2(6)) AS [landfall_sequence_1], CAST(NULL AS bigint) AS [landfall_modified], CAST(NULL AS bigint) AS [landfall_position], Target.[id] AS [id], CAST(NULL AS varchar(8000)) AS [name], CAST(NULL AS varchar(8000)) AS [body], CAST(NULL AS datetime2(6)) AS [changed], CAST(NULL AS bit) AS [gone]
FROM [shop].[customer] AS Target
WHERE Target.[since] <= CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6)) AND ((Target.[till] IS NULL) OR Target.[till] > CAST(REPLACE(N'2020-01-01 00:00:00', ' ', 'T') AS datetime2(6))) AND NOT 1 = 0 AND NOT EXISTS (SELECT 1 FROM #stage AS Source WHERE Target.[id] = Source.[id]);

-- #step_6
SELECT landfall_key, landfall_time AS landfall_earliest, [id] FROM (
  SELECT Arrival.*, ROW_NUMBER() OVER (PARTITION BY landfall_key ORDER BY landfall_time) AS landfall_rank
  FROM #step_5 AS Arrival) AS Ranked
WHERE landfall_rank = 1;

-- #step_7
SELECT Touched.landfall_key, Touched.landfall_earliest, Target.[since] AS landfall_from,
  CASE WHEN NOT (Target.[till] IS NULL) THEN Target.[till] END AS landfall_to,
  CASE WHEN 1 = 0 THEN 1 ELSE 0 END AS landfall_state, Target.[id] AS [id], Target.[name] AS [name], Target.[body] AS [body], Target.[changed] AS [changed], Target.[gone] AS [gone]
FROM #step_6 AS Touched JOIN [shop].[customer] AS Target ON Target.[id] = Touched.[id]
WHERE (Target.[till] IS NULL) OR (Target.[till] >= Touched.landfall_earliest AND (Target.[since] IS NULL OR Target.[till] > Target.[since]));

-- #step_8
SELECT Points.*, ROW_NUMBER() OVER (ORDER BY landfall_key, landfall_time, landfall_origin, Points.[landfall_sequence_1], Points.[landfall_modified], Points.landfall_number, Points.[landfall_position]) AS landfall_place,
  CASE WHEN LEAD(landfall_time) OVER (PARTITION BY landfall_key ORDER BY landfall_key, landfall_time, landfall_origin, Points.[landfall_sequence_1], Points.[landfall_modified], Points.landfall_number, Points.[landfall_position]) = landfall_time THEN 0 ELSE 1 END AS landfall_is_final
FROM (SELECT * FROM #step_5
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Existing.landfall_to AS landfall_time, 0 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, CAST(NULL AS datetime2(6)) AS [landfall_sequence_1], CAST(NULL AS bigint) AS [landfall_modified], CAST(NULL AS bigint) AS [landfall_position], CAST(NULL AS bigint) AS [id], CAST(NULL AS varchar(8000)) AS [name], CAST(NULL AS varchar(8000)) AS [body], CAST(NULL AS datetime2(6)) AS [changed], CAST(NULL AS bit) AS [gone]
FROM #step_7 AS Existing
WHERE Existing.landfall_to IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM #step_7 AS Later WHERE Later.landfall_key = Existing.landfall_key AND Later.landfall_from = Existing.landfall_to)
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Existing.landfall_from AS landfall_time, 0 AS landfall_origin, Existing.landfall_state AS landfall_state,
  'U' AS landfall_says, 0 AS landfall_number, CAST(NULL AS datetime2(6)) AS [landfall_sequence_1], CAST(NULL AS bigint) AS [landfall_modified], CAST(NULL AS bigint) AS [landfall_position], Existing.[id] AS [id], Existing.[name] AS [name], Existing.[body] AS [body], Existing.[changed] AS [changed], Existing.[gone] AS [gone]
FROM #step_7 AS Existing
WHERE NOT EXISTS (SELECT 1 FROM [shop].[memory] AS Other WHERE Other.[id] = Existing.[id] AND Other.[landfall_start] = Existing.landfall_from AND Other.[landfall_start] >= Existing.landfall_earliest)
UNION ALL
SELECT Existing.landfall_key AS landfall_key, Kept.[landfall_start] AS landfall_time, 1 AS landfall_origin, Existing.landfall_state AS landfall_state,
  Kept.[landfall_kind] AS landfall_says, 0 AS landfall_number, Kept.[landfall_sequence_1] AS [landfall_sequence_1], Kept.[landfall_modified] AS [landfall_modified], Kept.[landfall_position] AS [landfall_position], Existing.[id] AS [id], Existing.[name] AS [name], CASE WHEN Kept.[landfall_start] = MAX(Kept.[landfall_start]) OVER (PARTITION BY Existing.landfall_key, Existing.landfall_from) OR NOT (Kept.[landfall_kind] NOT IN ('D')) THEN Existing.[body] ELSE CAST(Kept.[body] AS varchar(8000)) END AS [body], CASE WHEN Kept.[landfall_start] = MAX(Kept.[landfall_start]) OVER (PARTITION BY Existing.landfall_key, Existing.landfall_from) OR NOT (Kept.[landfall_kind] NOT IN ('D')) THEN Existing.[changed] ELSE CAST(Kept.[changed] AS datetime2(6)) END AS [changed], Existing.[gone] AS [gone]
FROM #step_7 AS Existing JOIN [shop].[memory] AS Kept ON Kept.[id] = Existing.[id]
WHERE Kept.[landfall_kind] <> 'D' AND Kept.[landfall_start] >= Existing.landfall_from AND (Existing.landfall_to IS NULL OR Kept.[landfall_start] < Existing.landfall_to)
  AND EXISTS (SELECT 1 FROM [shop].[memory] AS Other WHERE Other.[id] = Existing.[id] AND Other.[landfall_start] >= Existing.landfall_earliest)
UNION ALL
SELECT Touched.landfall_key AS landfall_key, Kept.[landfall_start] AS landfall_time, 1 AS landfall_origin, 2 AS landfall_state,
  'D' AS landfall_says, 0 AS landfall_number, Kept.[landfall_sequence_1] AS [landfall_sequence_1], Kept.[landfall_modified] AS [landfall_modified], Kept.[landfall_position] AS [landfall_position], CAST(NULL AS bigint) AS [id], CAST(NULL AS varchar(8000)) AS [name], CAST(NULL AS varchar(8000)) AS [body], CAST(NULL AS datetime2(6)) AS [changed], CAST(NULL AS bit) AS [gone]
FROM #step_6 AS Touched JOIN [shop].[memory] AS Kept ON Kept.[id] = Touched.[id]
WHERE Kept.[landfall_kind] = 'D' AND Kept.[landfall_start] >= Touched.landfall_earliest AND 1 = 1) AS Points;

-- #step_9
SELECT ROW_NUMBER() OVER (ORDER BY Points.landfall_place) AS landfall_place, Points.landfall_key, Points.landfall_time,
  Points.landfall_origin, Points.landfall_number, Points.landfall_state AS landfall_state, CASE WHEN Points.landfall_number > 0 AND Points.landfall_state <> 2 AND 1 = 0 THEN 1 ELSE 0 END AS landfall_lacks, Points.[id] AS [id], Points.[name] AS [name], Points.[body] AS [body], Points.[changed] AS [changed], CASE WHEN landfall_sender_0.landfall_state <> 2 THEN landfall_sender_0.[gone] ELSE CAST(NULL AS bit) END AS [gone]
FROM (
  SELECT Ordered.*,
    MAX(CASE WHEN landfall_says <> 'D' AND landfall_number = 0 OR (landfall_state = 2 AND landfall_is_final = 1) THEN landfall_place END) OVER (PARTITION BY landfall_key ORDER BY landfall_place ROWS UNBOUNDED PRECEDING) AS landfall_sender_0
  FROM #step_8 AS Ordered) AS Points
LEFT JOIN #step_8 AS landfall_sender_0 ON landfall_sender_0.landfall_place = Points.landfall_sender_0
WHERE Points.landfall_is_final = 1;

-- #step_10
SELECT This.landfall_key, This.landfall_place, This.landfall_time, This.landfall_state, This.landfall_number,
  LEAD(This.landfall_time) OVER (PARTITION BY This.landfall_key ORDER BY This.landfall_place) AS landfall_end,
  COALESCE(LEAD(This.landfall_place) OVER (ORDER BY This.landfall_place) - 1, Total.landfall_places) AS landfall_last,
  CASE WHEN Earlier.landfall_state = 0 AND This.landfall_state <> 0
    AND (This.landfall_number > 0 OR This.landfall_origin = 2) THEN 1 ELSE 0 END AS landfall_deletes
FROM #step_9 AS This
LEFT JOIN #step_9 AS Earlier ON Earlier.landfall_place = This.landfall_place - 1 AND Earlier.landfall_key = This.landfall_key
CROSS JOIN (SELECT MAX(landfall_place) AS landfall_places FROM #step_9) AS Total
WHERE Earlier.landfall_place IS NULL OR This.landfall_state <> Earlier.landfall_state
  OR (This.landfall_origin = 0 AND Earlier.landfall_number = 0 AND Earlier.landfall_origin <> 2)
  OR (This.landfall_state <> 2 AND (CASE WHEN CAST(This.[name] AS varbinary(max)) = CAST(Earlier.[name] AS varbinary(max)) AND DATALENGTH(This.[name]) = DATALENGTH(Earlier.[name]) THEN 0 WHEN This.[name] IS NULL AND Earlier.[name] IS NULL THEN 0 ELSE 1 END = 1));

SELECT (SELECT COUNT_BIG(*) FROM #step_10 WHERE landfall_deletes = 1);

-- #step_12
SELECT Latest.[id] AS [id], Latest.[name] AS [name], Latest.[body] AS [body], Latest.[changed] AS [changed], Latest.[gone] AS [gone], Bound.landfall_time AS [since], COALESCE(Bound.landfall_end, CAST(NULL AS datetime2(6))) AS [till], CASE WHEN Latest.landfall_number > 0 THEN Latest.landfall_number ELSE -Bound.landfall_place END AS [landfall_row]
FROM #step_10 AS Bound JOIN #step_9 AS Latest ON Latest.landfall_place = Bound.landfall_last
WHERE Bound.landfall_state <> 2;

-- #step_13
SELECT [id], Existing.landfall_from AS [since] FROM #step_7 AS Existing
WHERE NOT EXISTS (
  SELECT 1 FROM #step_10 AS Bound
  WHERE Bound.landfall_key = Existing.landfall_key AND Bound.landfall_time = Existing.landfall_from AND Bound.landfall_state <> 2);

DELETE Target
FROM [shop].[customer] AS Target
WHERE EXISTS (SELECT 1 FROM #step_13 AS Listed WHERE Target.[id] = Listed.[id] AND Target.[since] = Listed.[since]);

UPDATE Target
SET [name] = Source.[name],
    [body] = Source.[body],
    [changed] = Source.[changed],
    [gone] = Source.[gone],
    [till] = Source.[till]
FROM [shop].[customer] AS Target, #step_12 AS Source
WHERE Target.[id] = Source.[id] AND Target.[since] = Source.[since]
  AND (CASE WHEN CAST(Target.[name] AS varbinary(max)) = CAST(Source.[name] AS varbinary(max)) AND DATALENGTH(Target.[name]) = DATALENGTH(Source.[name]) THEN 0 WHEN Target.[name] IS NULL AND Source.[name] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[body] AS varbinary(max)) = CAST(Source.[body] AS varbinary(max)) AND DATALENGTH(Target.[body]) = DATALENGTH(Source.[body]) THEN 0 WHEN Target.[body] IS NULL AND Source.[body] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[changed] = Source.[changed] THEN 0 WHEN Target.[changed] IS NULL AND Source.[changed] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[gone] = Source.[gone] THEN 0 WHEN Target.[gone] IS NULL AND Source.[gone] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[till] = Source.[till] THEN 0 WHEN Target.[till] IS NULL AND Source.[till] IS NULL THEN 0 ELSE 1 END = 1);

INSERT INTO [shop].[customer] ([id], [name], [body], [changed], [gone], [since], [till])
SELECT Source.[id], Source.[name], Source.[body], Source.[changed], Source.[gone], Source.[since], Source.[till]
FROM #step_12 AS Source
WHERE NOT EXISTS (SELECT 1 FROM [shop].[customer] AS Target WHERE Target.[id] = Source.[id] AND Target.[since] = Source.[since]);

INSERT INTO [shop].[kinds] ([landfall_kind], [landfall_columns])
SELECT 'U1cc3869b458b', '+00000d1b+002e39a2+00337a8b+2c0b62b4';

DELETE Target
FROM [shop].[memory] AS Target
WHERE EXISTS (SELECT 1 FROM #step_4 AS Source WHERE Target.[id] = Source.[id] AND Target.[landfall_start] = Source.[landfall_start] AND Target.[landfall_kind] = Source.[landfall_kind]);

INSERT INTO [shop].[memory] ([id], [landfall_start], [landfall_kind], [landfall_sequence_1], [landfall_modified], [landfall_position], [body], [changed])
SELECT [id], [landfall_start], [landfall_kind], [landfall_sequence_1], [landfall_modified], [landfall_position], [body], [changed] FROM #step_4;
