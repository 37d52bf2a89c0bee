@echo off
setlocal
title Pitchleague
if not exist "%~dp0program\python.exe" goto still_zipped

rem Another program may have set these, and the bundle has no PostgreSQL or Redis client.
set "DATABASE_URL="
set "REDIS_URL="
echo Starting Pitchleague. The first time can take a minute.
"%~dp0program\python.exe" -m pitchleague start %*
if "%errorlevel%"=="0" exit /b 0
goto stay_open

:still_zipped
echo Pitchleague must be unzipped first, so right-click the zip file, choose "Extract All", and start it from the new folder.

:stay_open
echo.
pause
exit /b 1
