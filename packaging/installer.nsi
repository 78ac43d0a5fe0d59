; The Windows installer, for one user and with no administrator. `installer.py` gives it APP, OUT and VERSION.
; It removes only what it brought, by name: a vault that was saved in its folder stays.

Unicode true
RequestExecutionLevel user
ManifestDPIAware true
Name axle
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\axle"
AllowSkipFiles off

!include LogicLib.nsh
!define WINDOW "$INSTDIR\axle-window.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\axle"

Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

!macro Language NAME OPEN
  LoadLanguageFile "${NSISDIR}\Contrib\Language files\${NAME}.nlf"
  LangString IsOpen 0 "${OPEN}"
!macroend
!insertmacro Language English "axle is open. Close it, then try again."
!insertmacro Language Spanish "axle está abierto. Ciérrelo y vuelva a intentarlo."
!insertmacro Language French "axle est ouvert. Fermez-le, puis réessayez."
!insertmacro Language PortugueseBR "O axle está aberto. Feche-o e tente de novo."
!insertmacro Language Arabic "البرنامج axle مفتوح. أغلقه ثم حاول مرة أخرى."

; A program that is running can't be opened for writing. Taking its files away would end someone's session.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IsOpen)" /SD IDCANCEL IDRETRY +3
    SetErrorLevel 2
    Quit
  ${Loop}
!macroend

!macro RemoveApp
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\axle.exe"
  ${If} ${FileExists} "${WINDOW}"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
  Delete "${WINDOW}"
  Delete "$INSTDIR\axle.exe"
  Delete "$INSTDIR\axle.png"
!macroend

!macro Associate ENDING
  WriteRegStr HKCU "Software\Classes\.${ENDING}" "" "axle.file"
!macroend

!macro Dissociate ENDING
  DeleteRegKey HKCU "Software\Classes\.${ENDING}"
!macroend

!macro ForFileTypes JOB
  !insertmacro ${JOB} axle
  !insertmacro ${JOB} axlekit
  !insertmacro ${JOB} axlebundle
  !insertmacro ${JOB} axleupdate
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveApp
  SetOutPath "$INSTDIR"
  File /r "${APP}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$PROFILE" ; Where the shortcuts start.
  CreateShortcut "$SMPROGRAMS\axle.lnk" "${WINDOW}"
  CreateShortcut "$DESKTOP\axle.lnk" "${WINDOW}"
  WriteRegStr HKCU "Software\Classes\axle.file" "" "axle"
  WriteRegStr HKCU "Software\Classes\axle.file\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\axle.file\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro ForFileTypes Associate
  WriteRegStr HKCU "${LISTING}" DisplayName axle
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveApp
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\axle.lnk"
  Delete "$DESKTOP\axle.lnk"
  DeleteRegKey HKCU "Software\Classes\axle.file"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro ForFileTypes Dissociate
SectionEnd
