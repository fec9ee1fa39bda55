SELECT TOP (1) 1 AS found FROM #stage_Product AS Source GROUP BY Source.[id] HAVING COUNT_BIG(*) > 1;

SELECT TOP (1) Repeats.this_row, Repeats.last_row, CAST(Source.[id] AS varchar(41)) FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats
JOIN #stage_Product AS Source ON Source.[landfall_row] = Repeats.this_row
JOIN #stage_Product AS Later ON Later.[landfall_row] = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (CASE WHEN Source.[id] = Later.[id] THEN 0 WHEN Source.[id] IS NULL AND Later.[id] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[region] AS varbinary(max)) = CAST(Later.[region] AS varbinary(max)) AND DATALENGTH(Source.[region]) = DATALENGTH(Later.[region]) THEN 0 WHEN Source.[region] IS NULL AND Later.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[stock] = Later.[stock] THEN 0 WHEN Source.[stock] IS NULL AND Later.[stock] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[price] = Later.[price] THEN 0 WHEN Source.[price] IS NULL AND Later.[price] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[sold] AS datetime2(6)) = CAST(Later.[sold] AS datetime2(6)) THEN 0 WHEN CAST(Source.[sold] AS datetime2(6)) IS NULL AND CAST(Later.[sold] AS datetime2(6)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[guid] AS uniqueidentifier) = CAST(Later.[guid] AS uniqueidentifier) THEN 0 WHEN CAST(Source.[guid] AS uniqueidentifier) IS NULL AND CAST(Later.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[photo] = Later.[photo] AND DATALENGTH(Source.[photo]) = DATALENGTH(Later.[photo]) THEN 0 WHEN Source.[photo] IS NULL AND Later.[photo] IS NULL THEN 0 ELSE 1 END = 1)
ORDER BY Repeats.this_row;

DELETE FROM #stage_Product
WHERE [landfall_row] IN (SELECT this_row FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats WHERE this_row <> last_row);

SELECT 1 FROM #stage_Product AS Source JOIN (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Members ON Members.this_row = Source.[landfall_row]
WHERE Members.last_row IN (SELECT Repeats.last_row FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats
JOIN #stage_Product AS Source ON Source.[landfall_row] = Repeats.this_row
JOIN #stage_Product AS Later ON Later.[landfall_row] = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (CASE WHEN Source.[id] = Later.[id] THEN 0 WHEN Source.[id] IS NULL AND Later.[id] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[region] AS varbinary(max)) = CAST(Later.[region] AS varbinary(max)) AND DATALENGTH(Source.[region]) = DATALENGTH(Later.[region]) THEN 0 WHEN Source.[region] IS NULL AND Later.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[stock] = Later.[stock] THEN 0 WHEN Source.[stock] IS NULL AND Later.[stock] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[price] = Later.[price] THEN 0 WHEN Source.[price] IS NULL AND Later.[price] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[sold] AS datetime2(6)) = CAST(Later.[sold] AS datetime2(6)) THEN 0 WHEN CAST(Source.[sold] AS datetime2(6)) IS NULL AND CAST(Later.[sold] AS datetime2(6)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[guid] AS uniqueidentifier) = CAST(Later.[guid] AS uniqueidentifier) THEN 0 WHEN CAST(Source.[guid] AS uniqueidentifier) IS NULL AND CAST(Later.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[photo] = Later.[photo] AND DATALENGTH(Source.[photo]) = DATALENGTH(Later.[photo]) THEN 0 WHEN Source.[photo] IS NULL AND Later.[photo] IS NULL THEN 0 ELSE 1 END = 1));

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target) AS table_rows,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target WHERE 1 = 1
  AND (Target.region = 'US')) AS in_scope,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target WHERE NOT EXISTS (SELECT 1 FROM #stage_Product AS Source WHERE Target.[id] = Source.[id])
  AND (Target.region = 'US')) AS doomed
FROM (SELECT COUNT_BIG(*) AS pairs, COUNT_BIG(DISTINCT this_row) AS matched, COUNT_BIG(is_changed) AS changed, COUNT_BIG(is_changed) AS updatable, COUNT_BIG(is_renumbered) AS renumbered
FROM (
  SELECT Source.[landfall_row] AS this_row,
    CASE WHEN (CASE WHEN CAST(Target.[region] AS varbinary(max)) = CAST(Source.[region] AS varbinary(max)) AND DATALENGTH(Target.[region]) = DATALENGTH(Source.[region]) THEN 0 WHEN Target.[region] IS NULL AND Source.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[stock] = Source.[stock] THEN 0 WHEN Target.[stock] IS NULL AND Source.[stock] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[price] = Source.[price] THEN 0 WHEN Target.[price] IS NULL AND Source.[price] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[sold] = CAST(Source.[sold] AS datetime2(6)) THEN 0 WHEN Target.[sold] IS NULL AND CAST(Source.[sold] AS datetime2(6)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[guid] = CAST(Source.[guid] AS uniqueidentifier) THEN 0 WHEN Target.[guid] IS NULL AND CAST(Source.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[photo] = Source.[photo] AND DATALENGTH(Target.[photo]) = DATALENGTH(Source.[photo]) THEN 0 WHEN Target.[photo] IS NULL AND Source.[photo] IS NULL THEN 0 ELSE 1 END = 1) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id]) AS Pairs) AS Matches;

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT_BIG(*) FROM (SELECT TOP (50000) 1 AS found FROM [dbo].[Product] AS Target) AS Capped) AS table_rows,
  -1 AS in_scope,
  -1 AS doomed
FROM (SELECT COUNT_BIG(*) AS pairs, COUNT_BIG(DISTINCT this_row) AS matched, COUNT_BIG(is_changed) AS changed, COUNT_BIG(is_changed) AS updatable, COUNT_BIG(is_renumbered) AS renumbered
FROM (
  SELECT Source.[landfall_row] AS this_row,
    CASE WHEN (CASE WHEN CAST(Target.[region] AS varbinary(max)) = CAST(Source.[region] AS varbinary(max)) AND DATALENGTH(Target.[region]) = DATALENGTH(Source.[region]) THEN 0 WHEN Target.[region] IS NULL AND Source.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[stock] = Source.[stock] THEN 0 WHEN Target.[stock] IS NULL AND Source.[stock] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[price] = Source.[price] THEN 0 WHEN Target.[price] IS NULL AND Source.[price] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[sold] = CAST(Source.[sold] AS datetime2(6)) THEN 0 WHEN Target.[sold] IS NULL AND CAST(Source.[sold] AS datetime2(6)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[guid] = CAST(Source.[guid] AS uniqueidentifier) THEN 0 WHEN Target.[guid] IS NULL AND CAST(Source.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[photo] = Source.[photo] AND DATALENGTH(Target.[photo]) = DATALENGTH(Source.[photo]) THEN 0 WHEN Target.[photo] IS NULL AND Source.[photo] IS NULL THEN 0 ELSE 1 END = 1) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id]) AS Pairs) AS Matches;

SELECT (SELECT COUNT_BIG(*) FROM (SELECT 1 AS found FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id] GROUP BY Source.[landfall_row] HAVING COUNT_BIG(*) > 1) AS Ambiguous);
