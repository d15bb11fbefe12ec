(* show_frames FOLDER: plays a thermal camera through the library. It draws each frame in the terminal, and saves it in
   FOLDER as a bitmap. camera_library/README.md says how to build it. *)
program show_frames;

{$IFDEF FPC}{$MODE DELPHI}{$ELSE}{$APPTYPE CONSOLE}{$ENDIF}
{$POINTERMATH ON}

uses
  Classes, Math, SysUtils, trt;

const
  Width = 640;
  Height = 512;
  Frames = 3;
  WindowMin = 7000;
  WindowMax = 9550;
  Shades: string = ' .:-=+*#%@';

type
  TBitmapHeader = packed record
    Magic: Word;
    FileBytes, Reserved, PixelsStart, InfoBytes, Columns, Rows: Integer;
    Planes, BitsPerPixel: Word;
    Unused: array[1..6] of Integer;
  end;

{ A warm ball crosses a wall that is warmer at the bottom. }
procedure Capture(Frame: Integer; Values: PWord);
var
  Row, Col: Integer;
begin
  for Row := 0 to Height - 1 do
    for Col := 0 to Width - 1 do
      Values[Row * Width + Col] := 6900 + Row + Max(0, 2500 - (Sqr(Col - 160 * (Frame + 1)) + Sqr(Row - 256)) div 8);
end;

procedure Draw(Pixels: PInteger);
var
  Row, Col: Integer;
begin
  for Row := 0 to Height div 48 do
  begin
    for Col := 0 to Width div 20 - 1 do
      Write(Shades[1 + (Pixels[48 * Row * Width + 20 * Col] and 255) * Length(Shades) div 256]);
    WriteLn;
  end;
end;

{ The library's pixels are those of a 32-bit bitmap. A negative height puts the first row at the top. }
procedure Save(Pixels: PInteger; const FileName: string);
var
  Header: TBitmapHeader;
  Stream: TFileStream;
begin
  Header := Default(TBitmapHeader);
  Header.Magic := Ord('B') + 256 * Ord('M');
  Header.PixelsStart := SizeOf(Header);
  Header.FileBytes := SizeOf(Header) + 4 * Width * Height;
  Header.InfoBytes := 40;
  Header.Columns := Width;
  Header.Rows := -Height;
  Header.Planes := 1;
  Header.BitsPerPixel := 32;
  Stream := TFileStream.Create(FileName, fmCreate);
  try
    Stream.WriteBuffer(Header, SizeOf(Header));
    Stream.WriteBuffer(Pixels^, 4 * Width * Height);
  finally
    Stream.Free;
  end;
end;

procedure Play(const Folder: string);
var
  Devices, Threads, Frame, Code: Integer;
  Values: PWord;
  Pixels: PInteger;
begin
  Devices := trt_init(@Threads);
  if Devices < 0 then
    raise Exception.Create('No CUDA device can be used.');
  WriteLn(Format('Devices: %d. Threads in a block: up to %d.', [Devices, Threads]));
  Values := trt_alloc_input(Width * Height);
  Pixels := trt_alloc_output(Width * Height);
  try
    if (Values = nil) or (Pixels = nil) then
      raise Exception.Create('The library gave no pinned frames.');
    ForceDirectories(Folder);
    for Frame := 0 to Frames - 1 do
    begin
      Capture(Frame, Values);
      Code := trt_imgtobmp(Values, Pixels, Width * Height, WindowMin, WindowMax);
      if Code <> TRT_OK then
        raise Exception.CreateFmt('trt_imgtobmp returned %d. trt.h explains the codes.', [Code]);
      WriteLn(Format('frame%d.bmp', [Frame]));
      Draw(Pixels);
      Save(Pixels, Format('%sframe%d.bmp', [IncludeTrailingPathDelimiter(Folder), Frame]));
    end;
  finally
    trt_free_frame(Values);
    trt_free_frame(Pixels);
    trt_release;
  end;
end;

begin
  try
    if ParamCount <> 1 then
      raise Exception.Create('Usage: show_frames FOLDER');
    Play(ExpandFileName(ParamStr(1)));
  except
    on Error: Exception do
    begin
      WriteLn(ErrOutput, Error.Message);
      ExitCode := 1;
    end;
  end;
end.
