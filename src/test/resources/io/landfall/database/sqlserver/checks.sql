SELECT TOP (1) 1 AS found FROM #stage_Product AS Source GROUP BY Source.[id] HAVING COUNT_BIG(*) > 1;

SELECT TOP (1) Repeats.this_row, Repeats.last_row, CAST(Source.[id] AS varchar(41)) FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats
JOIN #stage_Product AS Source ON Source.[landfall_row] = Repeats.this_row
JOIN #stage_Product AS Later ON Later.[landfall_row] = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (CASE WHEN Source.[id] = Later.[id] THEN 0 WHEN Source.[id] IS NULL AND Later.[id] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Later.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Source.[region]) = DATALENGTH(Later.[region]) THEN 0 WHEN Source.[region] IS NULL AND Later.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[name] COLLATE Latin1_General_100_BIN2 = Later.[name] COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Source.[name] IS NULL AND Later.[name] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Later.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Source.[notes]) = DATALENGTH(Later.[notes]) THEN 0 WHEN Source.[notes] IS NULL AND Later.[notes] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[active] = Later.[active] THEN 0 WHEN Source.[active] IS NULL AND Later.[active] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[price] AS money) = CAST(Later.[price] AS money) THEN 0 WHEN CAST(Source.[price] AS money) IS NULL AND CAST(Later.[price] AS money) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[ratio] = Later.[ratio] THEN 0 WHEN Source.[ratio] IS NULL AND Later.[ratio] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[day] AS date) = CAST(Later.[day] AS date) THEN 0 WHEN CAST(Source.[day] AS date) IS NULL AND CAST(Later.[day] AS date) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[sold] AS datetime) = CAST(Later.[sold] AS datetime) THEN 0 WHEN CAST(Source.[sold] AS datetime) IS NULL AND CAST(Later.[sold] AS datetime) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[seen] AS datetimeoffset(7)) = CAST(Later.[seen] AS datetimeoffset(7)) AND DATEPART(TZOFFSET, CAST(Source.[seen] AS datetimeoffset(7))) = DATEPART(TZOFFSET, CAST(Later.[seen] AS datetimeoffset(7))) THEN 0 WHEN CAST(Source.[seen] AS datetimeoffset(7)) IS NULL AND CAST(Later.[seen] AS datetimeoffset(7)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[guid] AS uniqueidentifier) = CAST(Later.[guid] AS uniqueidentifier) THEN 0 WHEN CAST(Source.[guid] AS uniqueidentifier) IS NULL AND CAST(Later.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[photo] = Later.[photo] AND DATALENGTH(Source.[photo]) = DATALENGTH(Later.[photo]) THEN 0 WHEN Source.[photo] IS NULL AND Later.[photo] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CAST(Source.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Later.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN CAST(Source.[manual] AS xml) IS NULL AND CAST(Later.[manual] AS xml) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CAST(Source.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Later.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN CAST(Source.[node] AS hierarchyid) IS NULL AND CAST(Later.[node] AS hierarchyid) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END AS varbinary(max)) = CAST(CASE WHEN Later.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Later.[place], 1, CHARINDEX(';', Later.[place]), ''), CAST(SUBSTRING(Later.[place], 6, CHARINDEX(';', Later.[place]) - 6) AS int)) END AS varbinary(max)) THEN 0 WHEN CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END IS NULL AND CASE WHEN Later.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Later.[place], 1, CHARINDEX(';', Later.[place]), ''), CAST(SUBSTRING(Later.[place], 6, CHARINDEX(';', Later.[place]) - 6) AS int)) END IS NULL THEN 0 ELSE 1 END = 1)
ORDER BY Repeats.this_row;

DELETE FROM #stage_Product
WHERE [landfall_row] IN (SELECT this_row FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats WHERE this_row <> last_row);

SELECT 1 FROM #stage_Product AS Source JOIN (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Members ON Members.this_row = Source.[landfall_row]
WHERE Members.last_row IN (SELECT Repeats.last_row FROM (SELECT Source.[landfall_row] AS this_row, MAX(Source.[landfall_row]) OVER (PARTITION BY Source.[id]) AS last_row FROM #stage_Product AS Source) AS Repeats
JOIN #stage_Product AS Source ON Source.[landfall_row] = Repeats.this_row
JOIN #stage_Product AS Later ON Later.[landfall_row] = Repeats.last_row
WHERE Repeats.this_row <> Repeats.last_row AND (CASE WHEN Source.[id] = Later.[id] THEN 0 WHEN Source.[id] IS NULL AND Later.[id] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Later.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Source.[region]) = DATALENGTH(Later.[region]) THEN 0 WHEN Source.[region] IS NULL AND Later.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[name] COLLATE Latin1_General_100_BIN2 = Later.[name] COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Source.[name] IS NULL AND Later.[name] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Later.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Source.[notes]) = DATALENGTH(Later.[notes]) THEN 0 WHEN Source.[notes] IS NULL AND Later.[notes] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[active] = Later.[active] THEN 0 WHEN Source.[active] IS NULL AND Later.[active] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[price] AS money) = CAST(Later.[price] AS money) THEN 0 WHEN CAST(Source.[price] AS money) IS NULL AND CAST(Later.[price] AS money) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[ratio] = Later.[ratio] THEN 0 WHEN Source.[ratio] IS NULL AND Later.[ratio] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[day] AS date) = CAST(Later.[day] AS date) THEN 0 WHEN CAST(Source.[day] AS date) IS NULL AND CAST(Later.[day] AS date) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[sold] AS datetime) = CAST(Later.[sold] AS datetime) THEN 0 WHEN CAST(Source.[sold] AS datetime) IS NULL AND CAST(Later.[sold] AS datetime) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[seen] AS datetimeoffset(7)) = CAST(Later.[seen] AS datetimeoffset(7)) AND DATEPART(TZOFFSET, CAST(Source.[seen] AS datetimeoffset(7))) = DATEPART(TZOFFSET, CAST(Later.[seen] AS datetimeoffset(7))) THEN 0 WHEN CAST(Source.[seen] AS datetimeoffset(7)) IS NULL AND CAST(Later.[seen] AS datetimeoffset(7)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Source.[guid] AS uniqueidentifier) = CAST(Later.[guid] AS uniqueidentifier) THEN 0 WHEN CAST(Source.[guid] AS uniqueidentifier) IS NULL AND CAST(Later.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Source.[photo] = Later.[photo] AND DATALENGTH(Source.[photo]) = DATALENGTH(Later.[photo]) THEN 0 WHEN Source.[photo] IS NULL AND Later.[photo] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CAST(Source.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Later.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN CAST(Source.[manual] AS xml) IS NULL AND CAST(Later.[manual] AS xml) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CAST(Source.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Later.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN CAST(Source.[node] AS hierarchyid) IS NULL AND CAST(Later.[node] AS hierarchyid) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END AS varbinary(max)) = CAST(CASE WHEN Later.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Later.[place], 1, CHARINDEX(';', Later.[place]), ''), CAST(SUBSTRING(Later.[place], 6, CHARINDEX(';', Later.[place]) - 6) AS int)) END AS varbinary(max)) THEN 0 WHEN CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END IS NULL AND CASE WHEN Later.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Later.[place], 1, CHARINDEX(';', Later.[place]), ''), CAST(SUBSTRING(Later.[place], 6, CHARINDEX(';', Later.[place]) - 6) AS int)) END IS NULL THEN 0 ELSE 1 END = 1));

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target) AS table_rows,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target WHERE 1 = 1
  AND (Target.region = 'US')) AS in_scope,
  (SELECT COUNT_BIG(*) FROM [dbo].[Product] AS Target WHERE NOT EXISTS (SELECT 1 FROM #stage_Product AS Source WHERE Target.[id] = Source.[id])
  AND (Target.region = 'US')) AS doomed
FROM (SELECT COUNT_BIG(*) AS pairs, COUNT_BIG(*) AS matched, COUNT_BIG(is_changed) AS changed, COUNT_BIG(is_changed) AS updatable, COUNT_BIG(is_renumbered) AS renumbered
FROM (
  SELECT Source.[landfall_row] AS this_row,
    CASE WHEN (CASE WHEN CAST(Target.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Source.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Target.[region]) = DATALENGTH(Source.[region]) THEN 0 WHEN Target.[region] IS NULL AND Source.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[name] COLLATE Latin1_General_100_BIN2 = Source.[name] COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[name] IS NULL AND Source.[name] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Source.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Target.[notes]) = DATALENGTH(Source.[notes]) THEN 0 WHEN Target.[notes] IS NULL AND Source.[notes] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[active] = Source.[active] THEN 0 WHEN Target.[active] IS NULL AND Source.[active] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[price] = CAST(Source.[price] AS money) THEN 0 WHEN Target.[price] IS NULL AND CAST(Source.[price] AS money) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[ratio] = Source.[ratio] THEN 0 WHEN Target.[ratio] IS NULL AND Source.[ratio] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[day] = CAST(Source.[day] AS date) THEN 0 WHEN Target.[day] IS NULL AND CAST(Source.[day] AS date) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[sold] = CAST(Source.[sold] AS datetime) THEN 0 WHEN Target.[sold] IS NULL AND CAST(Source.[sold] AS datetime) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[seen] = CAST(Source.[seen] AS datetimeoffset(7)) AND DATEPART(TZOFFSET, Target.[seen]) = DATEPART(TZOFFSET, CAST(Source.[seen] AS datetimeoffset(7))) THEN 0 WHEN Target.[seen] IS NULL AND CAST(Source.[seen] AS datetimeoffset(7)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[guid] = CAST(Source.[guid] AS uniqueidentifier) THEN 0 WHEN Target.[guid] IS NULL AND CAST(Source.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[photo] = Source.[photo] AND DATALENGTH(Target.[photo]) = DATALENGTH(Source.[photo]) THEN 0 WHEN Target.[photo] IS NULL AND Source.[photo] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[manual] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Source.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[manual] IS NULL AND CAST(Source.[manual] AS xml) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[node] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Source.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[node] IS NULL AND CAST(Source.[node] AS hierarchyid) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[place] AS varbinary(max)) = CAST(CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END AS varbinary(max)) THEN 0 WHEN Target.[place] IS NULL AND CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END IS NULL THEN 0 ELSE 1 END = 1) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id]) AS Pairs) AS Matches;

SELECT Matches.pairs, Matches.matched, Matches.changed, Matches.updatable, Matches.renumbered,
  -1 AS insertable,
  (SELECT COUNT_BIG(*) FROM (SELECT TOP (50000) 1 AS found FROM [dbo].[Product] AS Target) AS Capped) AS table_rows,
  -1 AS in_scope,
  -1 AS doomed
FROM (SELECT COUNT_BIG(*) AS pairs, COUNT_BIG(*) AS matched, COUNT_BIG(is_changed) AS changed, COUNT_BIG(is_changed) AS updatable, COUNT_BIG(is_renumbered) AS renumbered
FROM (
  SELECT Source.[landfall_row] AS this_row,
    CASE WHEN (CASE WHEN CAST(Target.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Source.[region] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Target.[region]) = DATALENGTH(Source.[region]) THEN 0 WHEN Target.[region] IS NULL AND Source.[region] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[name] COLLATE Latin1_General_100_BIN2 = Source.[name] COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[name] IS NULL AND Source.[name] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(Source.[notes] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 AND DATALENGTH(Target.[notes]) = DATALENGTH(Source.[notes]) THEN 0 WHEN Target.[notes] IS NULL AND Source.[notes] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[active] = Source.[active] THEN 0 WHEN Target.[active] IS NULL AND Source.[active] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[price] = CAST(Source.[price] AS money) THEN 0 WHEN Target.[price] IS NULL AND CAST(Source.[price] AS money) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[ratio] = Source.[ratio] THEN 0 WHEN Target.[ratio] IS NULL AND Source.[ratio] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[day] = CAST(Source.[day] AS date) THEN 0 WHEN Target.[day] IS NULL AND CAST(Source.[day] AS date) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[sold] = CAST(Source.[sold] AS datetime) THEN 0 WHEN Target.[sold] IS NULL AND CAST(Source.[sold] AS datetime) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[seen] = CAST(Source.[seen] AS datetimeoffset(7)) AND DATEPART(TZOFFSET, Target.[seen]) = DATEPART(TZOFFSET, CAST(Source.[seen] AS datetimeoffset(7))) THEN 0 WHEN Target.[seen] IS NULL AND CAST(Source.[seen] AS datetimeoffset(7)) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[guid] = CAST(Source.[guid] AS uniqueidentifier) THEN 0 WHEN Target.[guid] IS NULL AND CAST(Source.[guid] AS uniqueidentifier) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN Target.[photo] = Source.[photo] AND DATALENGTH(Target.[photo]) = DATALENGTH(Source.[photo]) THEN 0 WHEN Target.[photo] IS NULL AND Source.[photo] IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[manual] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Source.[manual] AS xml) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[manual] IS NULL AND CAST(Source.[manual] AS xml) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[node] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 = CAST(CAST(Source.[node] AS hierarchyid) AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 THEN 0 WHEN Target.[node] IS NULL AND CAST(Source.[node] AS hierarchyid) IS NULL THEN 0 ELSE 1 END = 1
    OR CASE WHEN CAST(Target.[place] AS varbinary(max)) = CAST(CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END AS varbinary(max)) THEN 0 WHEN Target.[place] IS NULL AND CASE WHEN Source.[place] IS NOT NULL THEN geography::STGeomFromText(STUFF(Source.[place], 1, CHARINDEX(';', Source.[place]), ''), CAST(SUBSTRING(Source.[place], 6, CHARINDEX(';', Source.[place]) - 6) AS int)) END IS NULL THEN 0 ELSE 1 END = 1) THEN 1 END AS is_changed,
    1 AS is_allowed,
    CASE WHEN 1 = 0 THEN 1 END AS is_renumbered
  FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id]) AS Pairs) AS Matches;

SELECT (SELECT COUNT_BIG(*) FROM (SELECT 1 AS found FROM #stage_Product AS Source JOIN [dbo].[Product] AS Target ON Target.[id] = Source.[id] GROUP BY Source.[landfall_row] HAVING COUNT_BIG(*) > 1) AS Ambiguous);
